//! `--stats`, as text and as JSON.

use serde_json::json;
use spirant::{Report, Stats};
use spirant_ir::read_peak_resident_bytes;
use std::fmt::Write;
use std::time::Duration;

fn list_stages(stats: &Stats) -> [(&'static str, Duration); 7] {
    let Stats { index, read, verify, legalize, select, commit, finish, .. } = *stats;
    [
        ("index", index),
        ("read", read),
        ("verify", verify),
        ("legalize", legalize),
        ("select", select),
        ("commit", commit),
        ("finish", finish),
    ]
}

fn to_milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub fn format_text(report: &Report, total: Duration) -> String {
    let (stats, mut text) = (&report.stats, String::new());
    _ = writeln!(
        text,
        "{} functions, {} instructions, {} bytes of SPIR-V {}",
        stats.functions, stats.instructions, report.bytes, report.version
    );
    _ = writeln!(text, "time per stage, summed over {} thread(s):", stats.threads);
    for (name, time) in list_stages(stats).into_iter().chain([("elapsed", total)]) {
        _ = writeln!(text, "  {name:<9}{:>10.3} ms", to_milliseconds(time));
    }
    if let Ok(bytes) = read_peak_resident_bytes() {
        _ = writeln!(text, "peak memory: {:.1} MiB", bytes as f64 / f64::from(1 << 20));
    }
    _ = writeln!(
        text,
        "functions with the largest arenas (mean {} bytes):",
        stats.arena_bytes / stats.functions.max(1)
    );
    for function in &stats.largest_functions {
        let (bytes, count) = (function.arena_bytes, function.instructions);
        _ = writeln!(text, "  {bytes:>10} bytes {count:>8} instructions  {}", function.name.escape_debug());
    }
    text
}

pub fn format_json(report: &Report, total: Duration) -> String {
    let stats = &report.stats;
    let stages = list_stages(stats).map(|(name, time)| (name.to_owned(), to_milliseconds(time).into()));
    let largest = stats.largest_functions.iter().map(|function| {
        json!({"name": function.name, "instructions": function.instructions, "arena_bytes": function.arena_bytes})
    });
    let all = json!({
        "version": report.version.to_string(),
        "output_bytes": report.bytes,
        "functions": stats.functions,
        "instructions": stats.instructions,
        "threads": stats.threads,
        "elapsed_ms": to_milliseconds(total),
        "stages_ms": serde_json::Map::from_iter(stages),
        "peak_memory_bytes": read_peak_resident_bytes().ok(),
        "arena_bytes": stats.arena_bytes,
        "largest_functions": largest.collect::<Vec<_>>(),
    });
    format!("{all}\n")
}
