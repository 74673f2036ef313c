_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: Calibrated correctness of Trust-Align, from 0 to 1
metric: trust_correctness_f1
judge: local
records: null  # a file that gives each question its images, evidence or facts
