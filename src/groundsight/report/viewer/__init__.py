"""`groundsight view`: a dashboard on loopback for browsing, comparing and labelling runs."""
