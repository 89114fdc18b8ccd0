//! Runs the engines on a finite-domain problem.

mod sat;
