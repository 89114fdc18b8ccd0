//! Which vector instructions to use.

use fearless_simd::Level;

use crate::base::{Error, Result, quoted};

const VARIABLE: &str = "ARCWISE_SIMD";

/// The instruction sets that this processor has, best first. `portable` is what every processor of
/// its architecture has: SSE2, NEON or plain integers.
pub(crate) fn available() -> Vec<(&'static str, Level)> {
    let mut levels = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let best = Level::new();
        levels.extend(best.as_avx512().map(|token| ("avx512", Level::Avx512(token))));
        levels.extend(best.as_avx2().map(|token| ("avx2", Level::Avx2(token))));
    }
    levels.push(("portable", Level::baseline()));
    levels
}

/// The instruction set that `ARCWISE_SIMD` names, or else the best, with its name.
pub(crate) fn named_level() -> Result<(&'static str, Level)> {
    let wanted = std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().to_lowercase();
    let levels = available();
    let is_wanted = |name: &str| ["", "auto", name].contains(&wanted.replace('-', "").as_str());
    levels.iter().copied().find(|(name, _)| is_wanted(name)).ok_or_else(|| {
        let names: Vec<&str> = levels.iter().map(|&(name, _)| name).collect();
        let (wanted, names) = (quoted(&wanted), names.join(", "));
        Error::input(format!("{VARIABLE} is {wanted}, but this processor offers only {names}"))
    })
}

pub(crate) fn level() -> Result<Level> {
    named_level().map(|(_, level)| level)
}
