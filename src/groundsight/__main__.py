from groundsight.cli import main

raise SystemExit(main())
