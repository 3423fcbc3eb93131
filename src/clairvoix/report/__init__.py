"""What people and programs read: tables, TextGrids and pages."""
