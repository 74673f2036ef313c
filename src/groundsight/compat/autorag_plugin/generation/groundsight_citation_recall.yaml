_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: How well what each claim cites supports it
metric: citation_recall
judge: local
records: null  # a file that gives each question its images, evidence or facts
