_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: How fully the answer states the gold facts
metric: completeness
judge: local
records: null  # a file that gives each question its images, evidence or facts
