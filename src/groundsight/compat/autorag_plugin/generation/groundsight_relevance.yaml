_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: How directly the claims bear on the query
metric: relevance
judge: local
records: null  # a file that gives each question its images, evidence or facts
