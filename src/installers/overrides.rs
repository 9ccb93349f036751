//! Flags that an installer passes on to the control plane.
