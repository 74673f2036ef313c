_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: Trust-Score, from 0 to 1
metric: trust_score
judge: local
records: null  # a file that gives each question its images, evidence or facts
