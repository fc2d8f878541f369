//! Arbitrary control flow: any block may jump to any other, so loops are often irreducible.
//!
//! Every block decrements a step counter and has a forward edge, which it takes when the counter reaches zero. The phis
//! hold the counter, a hash of the executed path, and values of a random type.

use std::mem;

use num_bigint::BigUint;

use super::builder::{Builder, Value};
use super::numbers::{self, Range};
use super::operands::Nondeterminism;
use super::types::{I1, I32, Ty, join_with_commas};

/// The operands of the `!llvm.loop` nodes at the end of every module.
pub(super) const LOOP_HINTS: &[&str] = &[
    r#"!{!"llvm.loop.unroll.disable"}"#,
    r#"!{!"llvm.loop.unroll.enable"}"#,
    r#"!{!"llvm.loop.unroll.count", i32 2}"#,
    r#"!{!"llvm.loop.mustprogress"}"#,
];

struct Edge {
    from: String,
    to: usize,
    /// The incoming values of the target's phis: the step counter, the hash and the other values.
    state: Vec<String>,
}

/// The graph being built. Its last node is the exit.
struct Graph {
    labels: Vec<String>,
    edges: Vec<Edge>,
    /// The label of a block that ends in `unreachable`.
    unreachable_label: String,
}

impl Graph {
    /// Records an edge from the current block, and returns the operand that names its target.
    fn add_edge(&mut self, builder: &Builder, to: usize, state: &[Value]) -> String {
        let state = state.iter().map(|value| value.name.clone()).collect();
        self.edges.push(Edge { from: builder.function.block.clone(), to, state });
        format!("label %{}", self.labels[to])
    }

    fn add_random_edge(&mut self, builder: &mut Builder, state: &[Value]) -> String {
        let to = builder.sampler.sample_below(self.labels.len());
        self.add_edge(builder, to, state)
    }

    /// Formats the label and the phis of `node`.
    fn format_block_header(&self, node: usize, phis: &[Value]) -> String {
        let mut text = format!("{}:\n", self.labels[node]);
        for (index, Value { ty, name }) in phis.iter().enumerate() {
            let edges = self.edges.iter().filter(|edge| edge.to == node);
            let incoming = join_with_commas(edges.map(|edge| format!("[ {}, %{} ]", edge.state[index], edge.from)));
            text += &format!("  {name} = phi {ty} {incoming}\n");
        }
        text
    }
}

pub(super) fn generate_control_flow(builder: &mut Builder) {
    let count = builder.sampler.sample_between(1, 5);
    let labels = (0..=count).map(|_| builder.make_unique_name("node")).collect();
    let mut graph = Graph { labels, edges: Vec::new(), unreachable_label: builder.make_unique_name("never") };
    let mut state = vec![builder.generate_input(&I32, Range::Below(24)), builder.generate_input(&I32, Range::Any)];
    // Two values of one type may be swapped, which tests that phis are evaluated in parallel.
    let ty = builder.pick_value_type();
    state.extend((0..builder.sampler.sample_between(1, 2)).map(|_| builder.generate_value(&ty)));
    let phis: Vec<Vec<_>> =
        (0..=count).map(|_| state.iter().map(|value| builder.create_local(value.ty.clone())).collect()).collect();

    let (choice, first, second) =
        (builder.generate_value(&I1), graph.add_edge(builder, 0, &state), graph.add_random_edge(builder, &state));
    builder.emit_line(format_args!("br {choice}, {first}, {second}"));
    let before = mem::take(&mut builder.function.body);
    let bodies: Vec<_> = (0..count).map(|node| generate_node_body(builder, &mut graph, node, &phis[node])).collect();
    let mut blocks =
        vec![generate_dead_block(builder, &mut graph, &state), generate_unreachable_block(builder, &graph)];
    blocks.extend(bodies.iter().enumerate().map(|(node, body)| graph.format_block_header(node, &phis[node]) + body));
    builder.sampler.shuffle(&mut blocks);
    builder.function.body = before + &blocks.concat() + &graph.format_block_header(count, &phis[count]);
    builder.function.block = graph.labels[count].clone();
    for value in &phis[count][1..] {
        builder.record_value(value.clone(), Nondeterminism::None, &format!("the phi {value}"));
    }
}

/// Generates a block whose incoming edges are never taken.
fn generate_unreachable_block(builder: &mut Builder, graph: &Graph) -> String {
    builder.begin_block(&graph.unreachable_label);
    if builder.sampler.is_chosen_one_in(2) {
        builder.emit_line("call void @llvm.trap()");
    }
    builder.emit_line("unreachable");
    mem::take(&mut builder.function.body)
}

/// Generates a block with no path from the entry. It has an edge to every node, so that no phi is empty.
fn generate_dead_block(builder: &mut Builder, graph: &mut Graph, state: &[Value]) -> String {
    let label = builder.make_unique_name("dead");
    builder.begin_block(&label);
    // Only in dead code may an instruction use its own result.
    let self_reference = builder.create_local(I32);
    builder.emit_line(format_args!("{} = add {self_reference}, 1", self_reference.name));
    let mut state: Vec<_> = state.iter().map(|value| Value::new(value.ty.clone(), "poison")).collect();
    state[0] = self_reference.clone();
    let cases: String =
        (0..graph.labels.len()).map(|node| format!(" i32 {node}, {}", graph.add_edge(builder, node, &state))).collect();
    builder.emit_line(format_args!("switch {self_reference}, label %{label} [{cases} ]"));
    mem::take(&mut builder.function.body)
}

/// The instructions that follow the phis of `node`.
fn generate_node_body(builder: &mut Builder, graph: &mut Graph, node: usize, phis: &[Value]) -> String {
    let outer = builder.function.available_values.len();
    builder.function.block = graph.labels[node].clone();
    builder.function.available_values.extend_from_slice(&phis[2..]);
    let remaining_steps = builder.emit(&I32, format_args!("sub nsw {}, 1", phis[0]));
    let mixed = builder.emit(&I32, format_args!("add {}, {}", phis[1], 2 * node + 1));
    let hash = builder.emit(&I32, format_args!("mul {mixed}, -1640531535"));
    if builder.sampler.is_chosen_one_in(3) {
        builder.generate_step();
    }
    let mut state = vec![remaining_steps.clone(), hash.clone()];
    for phi in phis[2..].iter().rev() {
        state.push(if builder.sampler.is_chosen_one_in(3) { builder.generate_value(&phi.ty) } else { phi.clone() });
    }
    let running = builder.emit(&I1, format_args!("icmp sgt {remaining_steps}, 0"));
    let later = builder.sampler.sample_between(node + 1, graph.labels.len() - 1);
    let forward_edge = graph.add_edge(builder, later, &state);
    let terminator = match builder.sampler.sample_below(5) {
        0 => format!("br {forward_edge}"),
        1 | 2 => {
            let expected = builder.emit(&I1, format_args!("icmp ugt {hash}, 1000000000"));
            let taken = builder.emit(&I1, format_args!("and {running}, {}", expected.name));
            format!("br {taken}, {}, {forward_edge}", graph.add_random_edge(builder, &state))
        }
        _ => {
            let (selector, cases) = generate_switch(builder, graph, &running, &state);
            format!("switch {selector}, {forward_edge} [{cases} ]")
        }
    };
    let hint = builder.sampler.sample_below(2 * LOOP_HINTS.len()).checked_sub(LOOP_HINTS.len());
    builder.emit_line(terminator + &hint.map(|hint| format!(", !llvm.loop !{hint}")).unwrap_or_default());
    builder.function.available_values.truncate(outer);
    mem::take(&mut builder.function.body)
}

/// Returns a selector of a random width and its cases. The hash indexes a table of selector values, whose first entry
/// takes the default edge.
fn generate_switch(builder: &mut Builder, graph: &mut Graph, running: &Value, state: &[Value]) -> (Value, String) {
    let ty = builder.pick_int_type();
    let mut values = vec![numbers::generate_lane(&mut builder.sampler, &ty, Range::Any)];
    for _ in 0..builder.sampler.sample_below(6) {
        let near = &values[0] ^ BigUint::from(1u8) << builder.sampler.sample_below(ty.width());
        let value = if builder.sampler.is_chosen_one_in(2) {
            near
        } else {
            numbers::generate_lane(&mut builder.sampler, &ty, Range::Any)
        };
        if !values.contains(&value) {
            values.push(value);
        }
    }
    let impossible = if values.len() > 2 && builder.sampler.is_chosen_one_in(2) { values.pop() } else { None };
    let high = builder.emit(&I32, format_args!("lshr {}, 20", state[1]));
    let index = builder.emit(&I32, format_args!("urem {high}, {}", values.len()));
    let index = builder.emit(&I32, format_args!("select {running}, {index}, i32 0"));
    let (table, stride) = (builder.add_input_lanes(&ty, &values), ty.storage_type().store_size());
    let address = builder.emit(&table.ty, format_args!("getelementptr inbounds [{stride} x i8], {table}, {index}"));
    let selector = builder.load_input(&ty, &address);
    let mut cases: String =
        values[1..].iter().map(|value| format!(" {ty} {value}, {}", graph.add_random_edge(builder, state))).collect();
    cases.extend(impossible.map(|value| format!(" {ty} {value}, label %{}", graph.unreachable_label)));
    (selector, cases)
}

/// A switch with more cases than one SPIR-V instruction can hold.
pub(super) fn generate_long_switch(builder: &mut Builder) {
    let count = builder.sampler.sample_between(16_380, 17_000);
    let selector = builder.generate_input(&I32, Range::Below(count + 100));
    let labels = [(); 4].map(|()| builder.make_unique_name("arm"));
    let join = builder.make_unique_name("join");
    let cases: String = (0..count).map(|case| format!("\n    i32 {case}, label %{}", labels[case % 3])).collect();
    builder.emit_line(format_args!("switch {selector}, label %{} [{cases} ]", labels[3]));
    for label in &labels {
        builder.begin_block(label);
        let output = builder.allocate_output(1, &format!("a switch of {count} cases"));
        builder.emit_store(&Value::new(Ty::Int(8), 1), &output, 1);
        builder.emit_line(format_args!("br label %{join}"));
    }
    builder.begin_block(&join);
}
