_target_: groundsight.compat.autorag_plugin.configs.RetrievalMetric
description: Mean average precision, as trec_eval computes it
metric: map
