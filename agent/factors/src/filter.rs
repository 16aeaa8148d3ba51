//! Digital filters, for every factor.
