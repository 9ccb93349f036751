//! metropolis
