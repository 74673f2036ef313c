_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: How well the pictures and passages support the claims of the answer
metric: faithfulness
judge: local
records: null  # a file that gives each question its images, evidence or facts
