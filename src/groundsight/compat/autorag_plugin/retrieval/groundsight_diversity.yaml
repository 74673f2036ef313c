_target_: groundsight.compat.autorag_plugin.configs.RetrievalMetric
description: 1 minus the share of near-duplicate pairs among the top 10 pictures
metric: diversity@10
pictures: pictures.json  # maps ids to files, as in {"image_chunk_7": "pages/7.png"}
