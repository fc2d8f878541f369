//! Rejects recursion in the call graph of the output, which includes the dispatchers of indirect calls.

use spirant_ir::{Result, error};
use spirant_link::Symbol;
use spirant_lower::{Reference, Session};
use spirant_passes::SyntheticSymbol;

/// The number of functions of a cycle that the error names.
const MAX_NAMED_FUNCTIONS: usize = 16;

/// Fails if `references`, which are in commit order, have a cycle. Every symbol is below `symbol_count`.
pub(crate) fn check_no_recursion(session: &Session, references: &[Reference], symbol_count: usize) -> Result<()> {
    let Some(cycle) = find_cycle(references, symbol_count) else { return Ok(()) };
    let format_function = |&symbol: &Symbol| match session.synthetic_symbols.get(symbol) {
        None => Some(format!("@{}", String::from_utf8_lossy(session.name(symbol)))),
        Some(SyntheticSymbol::Dispatcher { .. }) => Some("an indirect call".to_owned()),
        Some(_) => None,
    };
    let mut names: Vec<_> = cycle.iter().filter_map(format_function).take(MAX_NAMED_FUNCTIONS + 1).collect();
    if names.len() > MAX_NAMED_FUNCTIONS {
        names[MAX_NAMED_FUNCTIONS] = "...".to_owned();
    }
    names.extend(names.first().cloned());
    let error = error!(Unsupported, "recursion is unsupported on Vulkan: {}", names.join(" -> "));
    Err(match cycle.iter().find(|&&symbol| session.global(symbol).is_some()) {
        Some(&function) => session.add_symbol_context(error, function),
        None => error,
    })
}

/// Returns the first cycle of a depth-first search, whose order does not depend on the numbers of the symbols.
fn find_cycle(references: &[Reference], symbol_count: usize) -> Option<Vec<Symbol>> {
    let mut edges = references.to_vec();
    edges.sort_by_key(|edge| edge.from);
    let iter_targets = |source: Symbol| {
        let outgoing = edges[edges.partition_point(|edge| edge.from < source)..].iter();
        outgoing.take_while(move |edge| edge.from == source).map(|edge| edge.to)
    };
    let (mut is_visited, mut is_on_path) = (vec![false; symbol_count], vec![false; symbol_count]);
    let (mut path, mut roots) = (Vec::new(), references.iter().map(|reference| reference.from));
    loop {
        let next = match path.last_mut() {
            Some((_, targets)) => Iterator::next(targets),
            None => Some(roots.next()?),
        };
        match next {
            Some(symbol) if is_on_path[symbol.index()] => {
                return Some(path.into_iter().map(|entry| entry.0).skip_while(|&it| it != symbol).collect());
            }
            Some(symbol) if std::mem::replace(&mut is_visited[symbol.index()], true) => {}
            Some(symbol) => {
                is_on_path[symbol.index()] = true;
                path.push((symbol, iter_targets(symbol)));
            }
            None => is_on_path[path.pop()?.0.index()] = false,
        }
    }
}
