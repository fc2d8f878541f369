//! Random control-flow graphs for the structurizer, as LLVM IR and as a model that computes the expected output.
//!
//! Each block mixes a constant and the value of a dominator into a hash, so the result of a work-item identifies its
//! path. Divergent branches depend on that hash. Uniform branches connect the divergent regions, and a block between
//! two regions may exchange hashes through local memory, which needs all work-items at the same barrier.

use fastrand::Rng;
use std::fmt::Write;

/// The number of work-items in a work-group.
pub const GROUP_SIZE: usize = 32;
/// A work-item takes only forward edges while its step count has one of these bits, so that every cycle ends.
const FORWARD_STEP_MASK: u32 = !0xfff | 64;
/// Uniform branches take only forward edges after this many of them.
const MAX_UNIFORM_STEPS: u32 = 12;
const MULTIPLIER: u32 = 0x9e37_79b1;

/// A basic block.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The successors. The first has a greater index, and a block with none returns.
    pub targets: Vec<usize>,
    /// Whether all work-items execute this block together, and take the same successor.
    pub is_uniform: bool,
    /// Whether a uniform block exchanges the hashes of the work-group.
    pub has_barrier: bool,
}

/// A function of [`Block`]s. No edge leads to the first.
pub struct Graph {
    blocks: Vec<Block>,
    /// For each block, the dominator whose hash it uses.
    operands: Vec<Option<usize>>,
    salts: Vec<u32>,
}

#[derive(Clone)]
struct WorkItem {
    /// `None` after the return.
    block: Option<usize>,
    hash: u32,
    step_count: u32,
    uniform_step_count: u32,
    /// The latest hash of each block.
    block_hashes: Vec<u32>,
}

impl Graph {
    /// The graph of `blocks`, with data flow chosen by `seed`.
    pub fn new(blocks: Vec<Block>, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let salts = blocks.iter().map(|_| random.u32(..)).collect();
        let mut graph = Self { operands: vec![None; blocks.len()], blocks, salts };
        let is_reachable = graph.find_reachable(None);
        for _ in 0..24 {
            let dominator = random.usize(..graph.blocks.len());
            for (block, is_avoidable) in graph.find_reachable(Some(dominator)).into_iter().enumerate() {
                if is_reachable[block] && !is_avoidable && block != dominator && random.bool() {
                    graph.operands[block] = Some(dominator);
                }
            }
        }
        graph
    }

    /// The random graph for `seed`.
    pub fn generate(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (region_count, max_region_size) = [(1, 8), (1, 40), (4, 10), (8, 4)][random.usize(..4)];
        let mut starts = vec![1];
        for region in 0..random.usize(1..=region_count) {
            starts.push(starts[region] + random.usize(1..=max_region_size));
        }
        let (back_percent, max_distance) = ([0, 10, 30][random.usize(..3)], [3, 6, 40][random.usize(..3)]);
        let mut blocks = vec![Block { targets: vec![1], ..Block::default() }];
        let last_region = starts.len() - 2;
        for (region, &[start, end]) in starts.array_windows().enumerate() {
            for index in start..end {
                // Only the last region has no barrier after it, so only there may some work-items return.
                let is_uniform = index + 1 == end && region != last_region;
                let mut targets = Vec::new();
                if is_uniform || index + 1 < end && !(region == last_region && random.u32(..12) == 0) {
                    for position in 0..[1, 2, 2, 2, 2, 3, 5][random.usize(..7)] {
                        let is_retreating = position > 0 && random.u32(..100) < back_percent;
                        targets.push(match (is_uniform, is_retreating) {
                            (true, _) if position == 0 => end,
                            (true, _) => starts[random.usize(..=last_region)],
                            (false, true) => random.usize(start..=index),
                            (false, false) if random.bool() => index + 1,
                            (false, false) => random.usize(index + 1..end.min(index + 1 + max_distance)),
                        });
                    }
                }
                blocks.push(Block { targets, is_uniform, has_barrier: is_uniform && random.u32(..3) != 0 });
            }
        }
        Self::new(blocks, seed)
    }

    fn find_reachable(&self, avoided: Option<usize>) -> Vec<bool> {
        let (mut is_reachable, mut stack) = (vec![false; self.blocks.len()], vec![0]);
        while let Some(block) = stack.pop() {
            if Some(block) != avoided && !std::mem::replace(&mut is_reachable[block], true) {
                stack.extend(&self.blocks[block].targets);
            }
        }
        is_reachable
    }

    /// The definition of `i32 @NAME(i32 %id)`, which returns the final hash of the work-item `%id`.
    pub fn print_function(&self, name: &str) -> String {
        let mut sources = vec![Vec::new(); self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            block.targets.iter().for_each(|&target| sources[target].push(index));
        }
        let attribute = if self.salts[0].is_multiple_of(4) { "noinline" } else { "" };
        let mut text = format!("define internal i32 @{name}(i32 %id) convergent {attribute} {{\n");
        for (index, sources) in sources.iter().enumerate() {
            self.print_block(&mut text, index, sources).expect("writing to a string succeeds");
        }
        text + "unreachable:\n  unreachable\ninfinite:\n  br label %infinite\n}\n"
    }

    fn print_block(&self, text: &mut String, index: usize, sources: &[usize]) -> std::fmt::Result {
        let (Block { targets, is_uniform, has_barrier }, salt) = (&self.blocks[index], self.salts[index]);
        writeln!(text, "b{index}:")?;
        let mut inputs = Vec::new();
        for (name, initial) in [("hash", "%id"), ("steps", "0"), ("uniform", "0")] {
            inputs.push(match sources {
                [] => initial.to_owned(),
                &[source] if source < index && salt % 4 != 0 => format!("%{name}{source}"),
                _ => {
                    let entries: Vec<_> = sources.iter().map(|it| format!("[ %{name}{it}, %b{it} ]")).collect();
                    writeln!(text, "  %{name}.in{index} = phi i32 {}", entries.join(", "))?;
                    format!("%{name}.in{index}")
                }
            });
        }
        if *has_barrier {
            writeln!(text, "  %exchanged{index} = call i32 @exchange(i32 {})", inputs[0])?;
            inputs[0] = format!("%exchanged{index}");
        }
        let operand = self.operands[index].map_or("0".to_owned(), |dominator| format!("%hash{dominator}"));
        writeln!(text, "  %product{index} = mul i32 {}, {MULTIPLIER}", inputs[0])?;
        writeln!(text, "  %sum{index} = add i32 %product{index}, {operand}")?;
        writeln!(text, "  %hash{index} = xor i32 %sum{index}, {salt}")?;
        writeln!(text, "  %steps{index} = add i32 {}, 1", inputs[1])?;
        writeln!(text, "  %uniform{index} = add i32 {}, {}", inputs[2], u32::from(*is_uniform))?;
        if targets.len() > 1 {
            if *is_uniform {
                writeln!(text, "  %random{index} = mul i32 %uniform{index}, {salt}")?;
                writeln!(text, "  %forward{index} = icmp ugt i32 %uniform{index}, {MAX_UNIFORM_STEPS}")?;
            } else {
                writeln!(text, "  %random{index} = mul i32 %hash{index}, {MULTIPLIER}")?;
                writeln!(text, "  %bit{index} = and i32 %steps{index}, {FORWARD_STEP_MASK}")?;
                writeln!(text, "  %forward{index} = icmp ne i32 %bit{index}, 0")?;
            }
            writeln!(text, "  %high{index} = lshr i32 %random{index}, 20")?;
            writeln!(text, "  %choice{index} = urem i32 %high{index}, {}", targets.len())?;
            writeln!(text, "  %case{index} = select i1 %forward{index}, i32 0, i32 %choice{index}")?;
        }
        match targets[..] {
            [] => writeln!(text, "  ret i32 %hash{index}"),
            [target] => writeln!(text, "  br label %b{target}"),
            [first, second] => {
                writeln!(text, "  %condition{index} = icmp eq i32 %case{index}, {}", salt % 2)?;
                let [if_true, if_false] = if salt % 2 == 0 { [first, second] } else { [second, first] };
                writeln!(text, "  br i1 %condition{index}, label %b{if_true}, label %b{if_false}")
            }
            _ => {
                let cases: Vec<_> =
                    targets.iter().zip(0..).map(|(it, case)| format!("i32 {case}, label %b{it}")).collect();
                let (default, cases) = match salt % 4 {
                    0 => ("unreachable".to_owned(), &cases[..]),
                    1 => ("infinite".to_owned(), &cases[..]),
                    _ => (format!("b{}", targets[0]), &cases[1..]),
                };
                writeln!(text, "  switch i32 %case{index}, label %{default} [ {} ]", cases.join(" "))
            }
        }
    }

    /// Executes the current block of `item`, after any exchange.
    fn execute_block(&self, item: &mut WorkItem, index: usize) {
        let (block, salt) = (&self.blocks[index], self.salts[index]);
        let operand = self.operands[index].map_or(0, |dominator| item.block_hashes[dominator]);
        item.hash = item.hash.wrapping_mul(MULTIPLIER).wrapping_add(operand) ^ salt;
        item.block_hashes[index] = item.hash;
        item.step_count += 1;
        item.uniform_step_count += u32::from(block.is_uniform);
        let (random, is_forward) = match block.is_uniform {
            true => (item.uniform_step_count.wrapping_mul(salt), item.uniform_step_count > MAX_UNIFORM_STEPS),
            false => (item.hash.wrapping_mul(MULTIPLIER), item.step_count & FORWARD_STEP_MASK != 0),
        };
        let case = if is_forward { Some(0) } else { (random as usize >> 20).checked_rem(block.targets.len()) };
        item.block = case.and_then(|case| block.targets.get(case).copied());
    }

    /// The results of the work-group whose first work-item is `first_id`.
    pub fn compute_results(&self, first_id: u32) -> Vec<u32> {
        let block_hashes = vec![0; self.blocks.len()];
        let initial = WorkItem { block: Some(0), hash: 0, step_count: 0, uniform_step_count: 0, block_hashes };
        let mut items: Vec<_> =
            (first_id..).take(GROUP_SIZE).map(|hash| WorkItem { hash, ..initial.clone() }).collect();
        loop {
            for item in &mut items {
                while let Some(index) = item.block.filter(|&index| !self.blocks[index].has_barrier) {
                    self.execute_block(item, index);
                }
            }
            assert!(items.iter().all(|item| item.block == items[0].block), "work-items are at different barriers");
            let hashes: Vec<_> = items.iter().map(|item| item.hash).collect();
            let Some(barrier) = items[0].block else { return hashes };
            for (index, item) in items.iter_mut().enumerate() {
                item.hash = hashes[GROUP_SIZE - 1 - index];
                self.execute_block(item, barrier);
            }
        }
    }
}

/// A module whose kernel `test` writes the result of graph `n` for work-item `id` to `out[n * global_size + id]`.
pub fn print_module(graphs: &[Graph], global_size: usize) -> String {
    let mut text = format!(
        r#"target triple = "spir64-unknown-unknown"
@hashes = internal addrspace(3) global [{GROUP_SIZE} x i32] poison
declare i64 @_Z12get_local_idj(i32)
declare i64 @_Z13get_global_idj(i32)
declare void @_Z7barrierj(i32) convergent

define internal i32 @exchange(i32 %hash) convergent {{
  %id = call i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(3) @hashes, i64 %id
  store i32 %hash, ptr addrspace(3) %own
  call void @_Z7barrierj(i32 1)
  %mirrored = sub i64 {}, %id
  %other = getelementptr i32, ptr addrspace(3) @hashes, i64 %mirrored
  %result = load i32, ptr addrspace(3) %other
  call void @_Z7barrierj(i32 1)
  ret i32 %result
}}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
  %wide_id = call i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %wide_id to i32
"#,
        GROUP_SIZE - 1
    );
    for index in 0..graphs.len() {
        text += &format!("  %result{index} = call i32 @graph{index}(i32 %id)\n");
        text += &format!("  %address{index} = getelementptr [{global_size} x i32], ptr addrspace(1) %out, ");
        text += &format!("i64 {index}, i64 %wide_id\n  store i32 %result{index}, ptr addrspace(1) %address{index}\n");
    }
    text += "  ret void\n}\n";
    graphs.iter().enumerate().fold(text, |text, (index, graph)| text + &graph.print_function(&format!("graph{index}")))
}
