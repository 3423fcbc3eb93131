"""What a run writes: JSON lines, tables, alignments and the HTML report."""
