//! Corrupt and deeply nested text gives a result or an error, on a small stack.

use crate::{SAMPLE, index_text, try_print};
use bumpalo::Bump;
use spirant_ir::{ErrorKind, Result, limits};

fn run_on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

/// Reads every body, and every node that named metadata reaches.
fn read_all(text: &[u8]) -> Result<()> {
    let (input, arena) = (index_text(text)?, Bump::new());
    let mut nodes: Vec<_> = input.module().named_metadata.iter().flat_map(|named| named.1.clone()).collect();
    let (mut reader, mut visited) = (input.create_reader(), std::collections::HashSet::new());
    while let Some(id) = nodes.pop() {
        if visited.insert(id) {
            let node = reader.read_node(id, &arena)?;
            let operands = node.operands.iter().chain(node.fields.iter().map(|field| &field.1));
            nodes.extend(operands.filter_map(|operand| operand.as_node()));
        }
    }
    spirant_ir::dump::format_module(&*input).map(drop)
}

fn mutate_words(random: &mut fastrand::Rng, words: &mut Vec<Vec<u8>>) {
    const EXTREMES: [&str; 6] = ["0 ", "-1 ", "4294967295 ", "18446744073709551615 ", "void ", "label "];
    let (index, other_index) = (random.usize(..words.len()), random.usize(..words.len()));
    match random.u8(..6) {
        0 => drop(words.remove(index)),
        1 => words.insert(index, words[other_index].clone()),
        2 => words[index] = words[other_index].clone(),
        3 => words[index] = EXTREMES[random.usize(..EXTREMES.len())].into(),
        4 => words.truncate(index + 2),
        _ => {
            let byte = random.usize(..words[index].len());
            words[index][byte] ^= 1 << random.u8(..8);
        }
    }
}

#[test]
fn mutations_never_panic() {
    run_on_small_stack(|| {
        let words = SAMPLE.as_bytes().split_inclusive(|byte| b" \n(".contains(byte));
        let words: Vec<Vec<u8>> = words.map(Vec::from).collect();
        let is_accepted = |&seed: &u64| {
            let mut words = words.clone();
            mutate_words(&mut fastrand::Rng::with_seed(seed), &mut words);
            read_all(&words.concat()).is_ok()
        };
        let accepted_count = (0..4000).filter(is_accepted).count();
        assert!((200..3000).contains(&accepted_count), "{accepted_count} mutations were accepted");
    });
}

#[test]
fn nesting_is_accepted_up_to_its_limit() {
    run_on_small_stack(|| {
        let nest = |open: &str, core: &str, close: &str, depth| {
            [open.repeat(depth), core.into(), close.repeat(depth)].concat()
        };
        let shapes: [(u64, &dyn Fn(usize) -> String); 5] = [
            (limits::TYPE_DEPTH.max, &|depth| format!("@g = external global {}", nest("{", "i8", "}", depth))),
            (limits::TYPE_DEPTH.max, &|depth| format!("@g = external global {}", nest("i8 (", "i8", ")*", depth))),
            (limits::TYPE_DEPTH.max, &|depth| {
                let chain: String = (1..depth).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect();
                format!("{chain}%t{depth} = type {{ i8 }}")
            }),
            (limits::CONSTANT_DEPTH.max, &|depth| {
                format!("@g = global ptr {}", nest("getelementptr (i8, ptr ", "@g", ", i8 1)", depth))
            }),
            (limits::METADATA_DEPTH.max, &|depth| format!("!a = !{{!0}} !0 = {}", nest("!{", "", "}", depth))),
        ];
        for (limit, shape) in shapes {
            read_all(shape(limit as usize - 1).as_bytes()).unwrap();
            assert_eq!(read_all(shape(20_000).as_bytes()).unwrap_err().kind(), ErrorKind::Limit, "{}", shape(2));
        }
    });
}

#[test]
fn a_chain_of_typed_pointers_is_not_nesting() {
    run_on_small_stack(|| {
        let chain: String =
            (0..20_000).map(|n| format!("%t{n} = type {{ {{ %t{} }}* }}\n", (n + 1) % 20_000)).collect();
        assert!(try_print(chain + "@g = external global %t0").unwrap().contains("%t0 = type { ptr }"));
    });
}
