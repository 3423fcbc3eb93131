"""A rated corpus as a whole: how the measures follow the listeners, in tables and figures."""
