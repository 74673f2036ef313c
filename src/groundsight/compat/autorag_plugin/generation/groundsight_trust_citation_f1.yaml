_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: Citation F1 of Trust-Align, from 0 to 1
metric: trust_citation_f1
judge: local
records: null  # a file that gives each question its images, evidence or facts
