//! Builds the bodies of synthetic functions. They go through the same passes as any other body, which give them
//! their trap flags and the kernel ABI.

use crate::builtins::{build_local_barrier, build_work_group_loop};
use crate::indirect_calls::get_dispatcher_type;
use crate::{PassContext, SyntheticSymbol};
use bumpalo::Bump;
use spirant_ir::{Align, ArenaVec, Body, BodyMetadata, Builder, Constant, Flags, GlobalKind, Intrinsic, Op};
use spirant_ir::{Pool, Result, Ty, Value, bail};
use spirant_link::{Program, Symbol};

/// What an entry point does besides calling its function.
#[derive(Clone, Debug, Default)]
pub struct EntryActions {
    /// The variables in local memory to set to zero first.
    pub zeroed_variables: Vec<Symbol>,
    /// The constructors or destructors to call afterwards, in order. Drivers run separate ones in any order.
    pub later_functions: Vec<Symbol>,
}

/// Builds the body of the synthetic function `context.symbol`, whose prototype has the type `signature`.
pub fn build_synthetic_body<'a>(
    context: &PassContext,
    signature: Ty,
    actions: &EntryActions,
    pool: &mut Pool,
    arena: &'a Bump,
) -> Result<Body<'a>> {
    let prototype = context.get_abi(context.symbol).prototype;
    let signature = crate::variadics::get_fixed_signature(pool, signature)?;
    let synthetic = context.synthetic_symbols.get(context.symbol);
    let is_dispatcher = matches!(synthetic, Some(SyntheticSymbol::Dispatcher { .. }));
    let own_type = if is_dispatcher { get_dispatcher_type(pool, signature)? } else { signature };
    let Some((result_type, params, _)) = pool.signature(own_type) else { bail!(Invalid, "expected a function type") };
    let params = arena.alloc_slice_copy(params);
    let mut b = Builder::new(arena, pool, params.len() + 4);
    let params = &*arena.alloc_slice_fill_iter(params.iter().map(|&ty| b.inst(Op::Param, ty, &[])));
    let entry = b.new_block();
    b.start_block(entry);
    let mut wrapper = Wrapper { b, context, signature, result_type };
    if let Some(SyntheticSymbol::Dispatcher { vtable_slot, .. }) = synthetic {
        wrapper.build_dispatch(params[0], &params[1..], vtable_slot);
    } else {
        wrapper.zero_local_variables(&actions.zeroed_variables);
        let result = wrapper.build_call(prototype, params);
        actions.later_functions.iter().for_each(|&function| _ = wrapper.build_call(function, &[]));
        wrapper.b.inst(Op::Ret, Ty::VOID, result.as_slice());
    }
    Ok(wrapper.b.finish(context.program.locate(prototype).1, &BodyMetadata::EMPTY))
}

/// Whether a symbol is a variable in local memory whose initializer is zero, which drivers ignore.
pub fn requires_zeroing(program: &Program, symbol: Symbol) -> bool {
    let Some(global) = program.global(symbol).filter(|global| global.address_type == Ty::ptr(3)) else { return false };
    let GlobalKind::Variable(variable) = global.kind else { return false };
    let pool = &program.locate_module(symbol).0.pool;
    program.is_definition(symbol) && variable.initializer.is_some_and(|value| !pool.is_undefined(value))
}

struct Wrapper<'a, 'p, 'm, 'c> {
    b: Builder<'a, 'p, 'm>,
    context: &'c PassContext<'c>,
    /// The type of the functions that the wrapper calls.
    signature: Ty,
    result_type: Ty,
}

impl Wrapper<'_, '_, '_, '_> {
    fn build_address(&mut self, symbol: Symbol) -> Value {
        let (unit, global) = self.context.program.locate(symbol);
        let ty = self.context.program.units()[unit].module.global(global).address_type;
        match unit == self.context.unit_index && self.context.program.resolve(symbol) == symbol {
            true => self.b.pool.add(ty, Constant::Global(global)),
            false => self.b.inst(Op::SymbolAddress(spirant_ir::SymbolIndex(symbol.0)), ty, &[]),
        }
    }

    fn build_call(&mut self, callee: Symbol, arguments: &[Value]) -> Option<Value> {
        // A builtin is expanded only in the unit that declares it, which is where its thunk is built.
        let address = match self.context.is_builtin(callee) && self.context.locate(callee).0 != self.context.unit_index
        {
            true => {
                let thunk = self.context.synthetic_symbols.intern(SyntheticSymbol::Thunk(callee));
                self.b.inst(Op::SymbolAddress(spirant_ir::SymbolIndex(thunk.0)), Ty::ptr(0), &[])
            }
            false => self.build_address(callee),
        };
        let operands = [&[address], arguments].concat();
        let result = self.b.inst(Op::Call { signature: self.signature }, self.result_type, &operands);
        (self.result_type != Ty::VOID).then_some(result)
    }

    fn build_dispatch(&mut self, handle: Value, arguments: &[Value], vtable_slot: Option<u32>) {
        let table = &self.context.dispatch_table;
        let functions = table.get_functions(self.b.pool, self.signature).iter().copied();
        let functions = functions.filter(|&function| table.can_occupy_slot(function, vtable_slot));
        let cases: Vec<_> = functions.map(|function| (function, self.b.new_block())).collect();
        let default = self.b.new_block();
        let mut operands = ArenaVec::from_iter_in([handle, default.into()], self.b.arena);
        for &(function, block) in &cases {
            operands.extend([self.b.int(Ty::I32, self.context.get_function_handle(function).into()), block.into()]);
        }
        self.b.inst(Op::Switch, Ty::VOID, &operands);
        for (function, block) in cases {
            self.b.start_block(block);
            let result = self.build_call(function, arguments);
            self.b.inst(Op::Ret, Ty::VOID, result.as_slice());
        }
        self.b.start_block(default);
        self.b.intrinsic(Intrinsic::Trap, Ty::VOID, &[]);
        self.b.inst(Op::Unreachable, Ty::VOID, &[]);
    }

    /// The work-items of the group share the stores, and then wait for each other.
    fn zero_local_variables(&mut self, variables: &[Symbol]) {
        if variables.is_empty() {
            return;
        }
        variables.iter().for_each(|&variable| self.zero_variable(variable));
        build_local_barrier(&mut self.b);
    }

    fn zero_variable(&mut self, symbol: Symbol) {
        let (module, global) = self.context.program.locate_module(symbol);
        let global = module.global(global);
        let GlobalKind::Variable(variable) = global.kind else { return };
        let size = module.pool.alloc_size(global.value_type);
        let align = variable.align.unwrap_or_else(|| module.pool.abi_align(global.value_type));
        let align = align.at_offset(size).min(Align::natural(4));
        let (address, element) = (self.build_address(symbol), Ty::int(8 * align.bytes() as u32));

        let count = self.b.int(self.b.address_type(), (size / align.bytes()) as i64);
        build_work_group_loop(&mut self.b, count, |b, index| {
            let (zero, pointer) = (b.zero(element), b.gep(element, address, index));
            b.store(zero, pointer, align, Flags::empty());
        });
    }
}
