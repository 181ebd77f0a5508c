"""What plugins supply so that an assignment itself can be checked, audited and replayed."""
