//! Builds one core or `OpenCL.std` instruction whose operands satisfy its signature and its grammar.

use super::expander::{Arg, Expander, build_unchecked};
use super::signatures::{get_core_signature, get_opencl_signature};
use spirant_grammar::spirv::{AccessQualifier, Op, OpenclStd100Op as OpenClOp, Scope};
use spirant_grammar::{Instruction, Opcode};
use spirant_ir::{ArenaVec, Compound, Flags, Op as IrOp, Result, SpirvOp, Ty, Value, error};

/// A builtin that is one instruction, whose operands are the call's arguments.
#[derive(Clone, Copy)]
pub(super) enum SingleInstruction {
    OpenCl(OpenClOp),
    Core(Op),
    /// A core instruction whose first operand is this scope.
    Scoped(Op, Scope),
}

impl SingleInstruction {
    pub fn expand_call(self, x: &mut Expander, ty: Ty, args: &[Arg]) -> Result<Value> {
        match self {
            Self::OpenCl(op) => x.build_opencl(op, ty, args),
            Self::Core(op) => x.build_core(op, ty, args),
            Self::Scoped(op, scope) => {
                let scope = x.make_int32(scope as u32);
                x.build_core(op, ty, x.concat_args(&[scope], args))
            }
        }
    }
}

impl<'a> Expander<'_, 'a, '_, '_> {
    /// Appends an `OpenCL.std` instruction.
    pub fn build_opencl(&mut self, op: OpenClOp, ty: Ty, args: &[Arg]) -> Result<Value> {
        let signature = get_opencl_signature(op);
        if args.len() != signature.params.len() {
            return Err(self.make_count_error(args, signature.params.len()));
        }
        let mut operands = ArenaVec::with_capacity_in(args.len(), self.arena);
        self.coerce_operands(signature, ty, args, &mut operands)?;
        Ok(self.push(IrOp::Spirv(SpirvOp::OpenCl(op as u16)), ty, Flags::empty(), operands.into_bump_slice()))
    }

    /// Appends a core instruction. `ty` is void if it has no result.
    pub fn build_core(&mut self, op: impl Into<Opcode>, ty: Ty, args: &[Arg]) -> Result<Value> {
        let op = op.into();
        let (result_type, operands) = self.check_core_operands(op, ty, args)?;
        let result = build_unchecked(self, op, result_type, operands);
        // OpenCL C's true is 1 in a scalar and -1 in a vector.
        Ok(if result_type == ty { result } else { self.resize(result, ty, ty.is_vector()) })
    }

    /// Appends a core instruction whose result is an operand of another.
    pub fn build_operand(&mut self, op: impl Into<Opcode>, ty: Ty, args: &[Arg]) -> Result<Arg> {
        self.build_core(op, ty, args).map(|value| self.make_arg(value))
    }

    /// Returns the result type and the coerced operands of a core instruction.
    pub fn check_core_operands(&mut self, op: Opcode, ty: Ty, args: &[Arg]) -> Result<(Ty, &'a [Value])> {
        let instruction = spirant_grammar::instruction(op).ok_or_else(|| error!(Unsupported, "{op} is unknown"))?;
        let signature = op.op().and_then(get_core_signature);
        let (listed_count, grammar) = (signature.map_or(0, |it| it.params.len()), instruction.arguments());
        if args.len() < listed_count {
            return Err(self.make_count_range_error(
                args,
                listed_count,
                (grammar.len() == listed_count).then_some(listed_count),
            ));
        }
        if instruction.has_result() == (ty == Ty::VOID) {
            return Err(self.make_result_error(ty, if ty == Ty::VOID { "a non-void type" } else { "void" }));
        }
        let mut operands = ArenaVec::with_capacity_in(args.len(), self.arena);
        let result_type = signature.map_or(Ok(ty), |it| self.coerce_operands(it, ty, args, &mut operands))?;
        let mut rest = &args[listed_count..];
        for &operand in grammar.iter().skip(listed_count) {
            self.take_grammar_operand(operand, &mut rest, &mut operands)?;
        }
        if !rest.is_empty() {
            return Err(self.make_count_error(rest, 0));
        }
        args.iter().map(|arg| arg.ty).chain([ty]).try_for_each(|ty| self.check_legal_type(ty))?;
        if (Op::ReadPipe as u16..=Op::GroupCommitWritePipe as u16).contains(&op.0) {
            self.check_pipe_access(instruction, args)?;
        }
        Ok((result_type, operands.into_bump_slice()))
    }

    /// Rejects a read of a write-only pipe, and a write of a read-only one.
    fn check_pipe_access(&self, instruction: &Instruction, args: &[Arg]) -> Result<()> {
        let qualifiers = [("Read", AccessQualifier::ReadOnly), ("Write", AccessQualifier::WriteOnly)];
        let Some(&(_, expected)) = qualifiers.iter().find(|row| instruction.name().contains(row.0)) else {
            return Ok(());
        };
        let has_other_access = |arg: &&Arg| match self.pool.compound(arg.ty) {
            Some(Compound::Target { name: b"spirv.Pipe", ints, .. }) => ints != [expected as u32],
            _ => false,
        };
        match args.iter().find(has_other_access) {
            Some(&pipe) => Err(self.make_type_error(pipe, format_args!("a {expected:?} pipe"))),
            None => Ok(()),
        }
    }
}

/// Returns the `OpenCL.std` instruction that has this name.
pub(super) fn find_opencl_op(name: &str) -> Option<OpenClOp> {
    OpenClOp::from_u32(spirant_grammar::ExtendedSet::OpenClStd.instruction_named(name)?.number())
}
