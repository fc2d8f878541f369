//! Runs a list of passes over one body.
//!
//! One scan computes the `Features` of a body, and a pass runs only if the body has one of its triggers. Most bodies
//! have none, and cost only that scan. The scan is repeated after each pass that changes the body, so a pass may emit
//! anything that a later pass removes.

use crate::features::Features;
use crate::scan::scan_body;
use crate::{Environment, PassContext};
use bumpalo::Bump;
use spirant_ir::{Body, Cfg, Pool, Result, arena_bytes, print, verify};
use std::ops::ControlFlow::{self, Break, Continue};

/// Passes over a body of at most this many instructions leave their garbage in the function's arena.
const MAX_UNCOLLECTED_INSTS: usize = 8192;

/// Rewrites a body. Returns `None` if it is unchanged.
pub type PassFn = for<'a> fn(&Body<'a>, &Cfg<'a>, &mut Pool, &'a Bump, &PassContext) -> Result<Option<Body<'a>>>;

/// Receives the body after each pass, whether or not the pass ran.
pub type PassObserver<'o> = &'o mut dyn FnMut(&Pass, &Body, &Pool);

/// A row of the pass list.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The name for `--print-after` and for test cases.
    pub name: &'static str,
    /// The pass runs if the body has any of these.
    triggers: Features,
    /// Features that hold for the rest of the pipeline once this pass has changed the body.
    introduces: Features,
    /// The only environment that has this pass, if the other does not.
    pub(crate) environment: Option<Environment>,
    run: PassFn,
}

impl Pass {
    pub(crate) const fn new(name: &'static str, triggers: Features, run: PassFn) -> Self {
        Self { name, triggers, introduces: Features::empty(), environment: None, run }
    }

    pub(crate) const fn introducing(self, introduces: Features) -> Self {
        Self { introduces, ..self }
    }

    pub(crate) const fn only_on(self, environment: Environment) -> Self {
        Self { environment: Some(environment), ..self }
    }
}

/// A body with its control-flow graph.
pub(crate) type Function<'a> = (Body<'a>, Cfg<'a>);

/// Runs those of `passes` that a verified body triggers. Debug builds verify the body after each.
pub fn run_passes<'a>(
    passes: &[Pass],
    mut function: Function<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
    observer: Option<PassObserver>,
) -> Result<Function<'a>> {
    let introduced = get_dialect_features(context);
    let features = introduced | scan_body(&function.0, pool, context)?;
    if features.is_empty() && observer.is_none() {
        return Ok(function);
    }
    let mut manager = PassManager { passes, features, introduced, context, observer };
    while function.0.insts.len() <= MAX_UNCOLLECTED_INSTS {
        let Some(body) = manager.run_until_changed(&function, pool, arena)? else { return Ok(function) };
        function = (body, Cfg::new(&body, arena));
    }
    let budget = pool.budget;
    let result = manager.run_in_alternating_arenas(function, pool, arena);
    pool.budget = budget;
    result
}

/// Returns the features that follow from the dialect of a function, and not from its instructions.
#[inline]
fn get_dialect_features(context: &PassContext) -> Features {
    let (dialect, users) = (context.dialect(), &context.builtin_users);
    if dialect.is_spir {
        return Features::empty();
    }
    let is_kernel = !context.is_synthetic() && context.is_kernel(context.symbol);
    Features::CUDA.when(dialect.is_cuda)
        | Features::WARP_OPERATIONS.when(is_kernel && users.warp_operations.contains(&context.symbol))
        | Features::BARRIERS.when(is_kernel && users.barriers.contains(&context.symbol))
        | Features::ADDRESS_SPACE_TESTS.when(is_kernel && users.address_space_tests.contains(&context.symbol))
}

struct PassManager<'m, 'o> {
    /// The passes that have not run yet.
    passes: &'m [Pass],
    /// The result of the last scan, and the features that passes introduced.
    features: Features,
    introduced: Features,
    context: &'m PassContext<'m>,
    observer: Option<PassObserver<'o>>,
}

impl PassManager<'_, '_> {
    /// Runs passes until one changes the body, and returns the new body.
    fn run_until_changed<'a>(
        &mut self,
        (body, cfg): &Function<'a>,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Option<Body<'a>>> {
        while let Some(pass) = self.passes.split_off_first() {
            let is_triggered = pass.triggers.intersects(self.features);
            let rewritten = if is_triggered { (pass.run)(body, cfg, pool, arena, self.context)? } else { None };
            if let Some(observer) = &mut self.observer {
                observer(pass, rewritten.as_ref().unwrap_or(body), pool);
            }
            if let Some(body) = &rewritten {
                if cfg!(debug_assertions) {
                    assert_valid(pass, body, pool, self.context);
                }
                self.introduced |= pass.introduces;
                self.features = self.introduced | scan_body(body, pool, self.context)?;
                return Ok(rewritten);
            }
        }
        Ok(None)
    }

    /// Whether a remaining pass will run or be observed.
    fn has_pending_passes(&self) -> bool {
        self.passes.iter().any(|pass| self.observer.is_some() || pass.triggers.intersects(self.features))
    }

    /// Runs the remaining passes on a large body. Each allocates in a temporary arena, from which only its result is
    /// copied, so that memory does not grow with the number of passes. The final body is in `arena`.
    fn run_in_alternating_arenas<'a>(
        &mut self,
        input: Function<'a>,
        pool: &mut Pool,
        arena: &'a Bump,
    ) -> Result<Function<'a>> {
        let budget = pool.budget.reserve(|| arena_bytes(arena))?;
        let (mut first, mut second) = (Bump::new(), Bump::new());
        let (mut function, mut unchanged) = (input, Some(input));
        loop {
            pool.budget = budget.reserve(|| arena_bytes(&second))?;
            let next = match self.run_and_copy(function, unchanged.take(), pool, &first, arena)? {
                Break(result) => return Ok(result),
                Continue(next) => next,
            };
            second = Bump::new();
            pool.budget = budget.reserve(|| arena_bytes(&first))?;
            function = match self.run_and_copy(next, None, pool, &second, arena)? {
                Break(result) => return Ok(result),
                Continue(next) => next,
            };
            first = Bump::new();
        }
    }

    /// Runs passes until one changes `function`. Copies the result to `next_arena`, or to `final_arena` if no pass
    /// remains. `unchanged` is `function` itself, if that is in `final_arena` already.
    fn run_and_copy<'f, 'n>(
        &mut self,
        function: Function,
        unchanged: Option<Function<'f>>,
        pool: &mut Pool,
        next_arena: &'n Bump,
        final_arena: &'f Bump,
    ) -> Result<ControlFlow<Function<'f>, Function<'n>>> {
        let temporary = Bump::new();
        let body = match (self.run_until_changed(&function, pool, &temporary)?, unchanged) {
            (None, Some(unchanged)) => return Ok(Break(unchanged)),
            (rewritten, _) => rewritten.unwrap_or(function.0),
        };
        pool.budget.check(|| pool.heap_bytes() + arena_bytes(&temporary) + body.code_bytes())?;
        Ok(match self.has_pending_passes() {
            true => Continue(build_function(body.copy_to(next_arena), temporary, next_arena)),
            false => Break(build_function(body.copy_to(final_arena), temporary, final_arena)),
        })
    }
}

/// Frees `temporary` before it builds the graph, which lowers the peak.
fn build_function<'a>(body: Body<'a>, temporary: Bump, arena: &'a Bump) -> Function<'a> {
    drop(temporary);
    (body, Cfg::new(&body, arena))
}

fn assert_valid(pass: &Pass, body: &Body, pool: &Pool, context: &PassContext) {
    if let Err(error) = verify::rewritten_body(context.module(), pool, body, &Bump::new()) {
        panic!("pass {} produced invalid IR: {error}\n{}", pass.name, print::function(context.module(), pool, body));
    }
}
