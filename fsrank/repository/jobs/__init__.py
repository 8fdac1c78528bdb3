"""Find missing work, compute it and commit it."""
