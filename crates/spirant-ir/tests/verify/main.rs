//! The verifier and the printer on IR that no syntax can write, or that is too large to keep in a file.

mod constants;
mod control_flow;

use bumpalo::Bump;
use spirant_ir::{
    Body, BodyMetadata, Builder, CallingConv, Compound, Flags, Function, Global, GlobalId, GlobalKind, Intrinsic,
    Linkage, Module, Op, Pool, Result, Span, Tables, Ty, Value, print, verify,
};

/// The parameter of every test function.
const CONDITION: Value = Value::inst(0);

/// A module that defines `void @f(i1)`.
fn create_module() -> Module {
    let mut module = Module::default();
    let signature = Compound::Function { result: Ty::VOID, params: &[Ty::I1], variadic: false };
    let function = Function { conv: CallingConv::Function, intrinsic: None, body: Span { start: 0, len: 1 } };
    let value_type = module.pool.intern(signature).unwrap();
    add_global(&mut module, "f", value_type, GlobalKind::Function(function));
    module
}

fn add_global(module: &mut Module, name: &str, value_type: Ty, kind: GlobalKind) {
    let (name, linkage) = (module.add_string(name.as_bytes()).unwrap(), Linkage::External);
    module.globals.push(Global { name, value_type, address_type: Ty::ptr(0), linkage, attributes: 0, kind });
}

/// Builds a body for `@f` from its entry block on, and passes it to `inspect`.
fn with_body<T>(module: &Module, build: impl FnOnce(&mut Builder), inspect: impl FnOnce(&Pool, &Body) -> T) -> T {
    let (arena, metadata, mut pool) = (Bump::new(), BodyMetadata::default(), module.pool.overlay(Tables::default()));
    let mut builder = Builder::new(&arena, &mut pool, 0);
    builder.inst(Op::Param, Ty::I1, &[]);
    let entry = builder.new_block();
    builder.start_block(entry);
    build(&mut builder);
    let body = builder.finish(GlobalId::new(0), &metadata);
    inspect(&pool, &body)
}

fn verify_body(module: &Module, build: impl FnOnce(&mut Builder)) -> Result<()> {
    with_body(module, build, |pool, body| verify::body(module, pool, body, &Bump::new()).map(drop))
}

fn build_return(builder: &mut Builder) {
    builder.inst(Op::Ret, Ty::VOID, &[]);
}

#[track_caller]
fn assert_rejected(result: Result<()>, message: &str) {
    let error = result.expect_err(message);
    assert!(error.message().contains(message), "{error}");
}

fn run_on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn random_operands_do_not_panic_the_verifier_or_the_printer() {
    use spirant_ir::{Align, BinOp, BlockId, CastOp, Constant, DebugRecord, IntPredicate};
    let (module, mut random) = (create_module(), fastrand::Rng::with_seed(1));
    let signature = module.globals[0].value_type;
    let types = [Ty::VOID, Ty::LABEL, Ty::I1, Ty::I32, Ty::FLOAT, Ty::ptr(0), Ty::I32.with_lanes(2), signature];
    let mut accepted_count = 0;
    for _ in 0..50_000 {
        let ty = random.choice(types).unwrap();
        let (align, cast) = (Align::ONE, *random.choice(CastOp::ALL).unwrap());
        let intrinsic = Op::intrinsic(*random.choice(Intrinsic::ALL).unwrap());
        #[rustfmt::skip]
        let op = random.choice([
            Op::Param, Op::Binary(BinOp::Add), Op::Cast(cast), Op::ICmp(IntPredicate::Eq), Op::Select, Op::Phi,
            Op::ExtractElement, Op::InsertElement, Op::ShuffleVector, Op::ExtractValue, Op::InsertValue,
            Op::Alloca { allocated: ty, align }, Op::Load { align, atomic: None }, Op::Store { align, atomic: None },
            Op::Gep { source: ty }, Op::Call { signature: ty }, Op::Debug(DebugRecord::Value), Op::Br, Op::CondBr,
            Op::Switch, Op::Ret, intrinsic, intrinsic, intrinsic,
        ]).unwrap();
        let build = |builder: &mut Builder| {
            let mut values = vec![CONDITION, Value::literal(0), Value::metadata(0), BlockId::new(1).into()];
            values.extend(types[2..7].iter().map(|&ty| builder.pool.add(ty, Constant::Zero)));
            let args: Vec<_> = (0..random.usize(0..5)).map(|_| *random.choice(&values).unwrap()).collect();
            builder.inst_with_flags(op, random.choice(types).unwrap(), Flags::empty(), &args);
            if op.is_terminator() {
                let next = builder.new_block();
                builder.start_block(next);
            }
            build_return(builder);
        };
        with_body(&module, build, |pool, body| {
            accepted_count += usize::from(verify::body(&module, pool, body, &Bump::new()).is_ok());
            assert!(!print::instruction(&module, pool, body, 1).is_empty());
        });
    }
    assert!((50..5_000).contains(&accepted_count), "{accepted_count}");
}
