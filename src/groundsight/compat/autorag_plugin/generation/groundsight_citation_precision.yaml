_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: How well each cited item supports its claim alone
metric: citation_precision
judge: local
records: null  # a file that gives each question its images, evidence or facts
