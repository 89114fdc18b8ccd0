//! Tests of the real binary. They share one test program, which links once.

mod certified;
mod common;
mod compile;
mod convert;
mod cspif;
mod errors;
mod examples;
mod explain;
mod faults;
mod flags;
mod flatzinc;
mod generate;
mod goals;
mod language;
mod layers;
mod limits;
#[cfg(unix)]
mod manual;
mod max;
mod plan;
mod progress;
mod puzzle;
mod relation;
mod released;
mod replan;
mod report;
mod reported;
mod saved;
mod scale;
mod search;
mod semantics;
mod serve;
mod solve;
mod sudoku;
mod trace;
mod verify;
