//! Small updates to a stored image.
