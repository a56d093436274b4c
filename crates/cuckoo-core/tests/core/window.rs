//! The filter that forgets.
