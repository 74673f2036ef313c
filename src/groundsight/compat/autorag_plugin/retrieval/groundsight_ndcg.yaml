_target_: groundsight.compat.autorag_plugin.configs.RetrievalMetric
description: nDCG at 10, as trec_eval computes it
metric: ndcg@10
