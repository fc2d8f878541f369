//! The builder of a program's text: names, blocks, functions and intrinsic declarations.

use std::fmt::{self, Display};
use std::mem;

use super::entropy::Sampler;
use super::type_selection::PreferredTypes;
use super::types::{GLOBAL, PRIVATE, Ty, join_with_commas};
use super::{Addressing, Feature, INPUT_COUNT, MODULE_COUNT, ModulePart, Program};

/// An operand. It displays with its type.
#[derive(Clone)]
pub(super) struct Value {
    pub ty: Ty,
    pub name: String,
}

impl Value {
    pub fn new(ty: Ty, name: impl Display) -> Self {
        Self { ty, name: name.to_string() }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// The function being written.
#[derive(Default)]
pub(super) struct Function {
    allocas: String,
    pub body: String,
    /// The label of the current block.
    pub block: String,
    /// Results that dominate the current position, for later operations to use.
    pub available_values: Vec<Value>,
}

pub(super) struct Builder<'a> {
    pub sampler: Sampler<'a>,
    pub preferred_types: PreferredTypes,
    pub program: Program,
    pub function: Function,
    /// The nesting depth of the current step.
    pub depth: usize,
    /// The index of the module that receives definitions.
    pub module: usize,
    pub feature: Option<Feature>,
    name_count: usize,
}

impl<'a> Builder<'a> {
    pub fn new(mut sampler: Sampler<'a>, program: Program, feature: Option<Feature>) -> Self {
        Self {
            preferred_types: PreferredTypes::new(&mut sampler),
            sampler,
            program,
            function: Function::default(),
            depth: 0,
            module: 0,
            feature,
            name_count: 0,
        }
    }

    pub fn is_flat(&self) -> bool {
        self.program.addressing == Addressing::Flat
    }

    /// Returns `space`, or address space 0 in a flat program.
    pub fn map_address_space(&self, space: u8) -> u8 {
        if self.is_flat() { PRIVATE } else { space }
    }

    pub fn get_pointer_type(&self, space: u8) -> Ty {
        Ty::Pointer(self.map_address_space(space))
    }

    /// `%in` or `%out`, which every function has.
    pub fn get_buffer(&self, name: &str) -> Value {
        Value::new(self.get_pointer_type(GLOBAL), name)
    }

    pub fn make_unique_name(&mut self, prefix: &str) -> String {
        self.name_count += 1;
        format!("{prefix}{}", self.name_count)
    }

    pub fn create_local(&mut self, ty: Ty) -> Value {
        Value::new(ty, self.make_unique_name("%v"))
    }

    pub fn create_symbol(&mut self, prefix: &str) -> String {
        self.make_unique_name(&format!("@{}.{prefix}", self.program.name))
    }

    /// Adds an instruction.
    pub fn emit_line(&mut self, instruction: impl Display) {
        let instruction = instruction.to_string();
        self.current_module().declarations.extend(get_intrinsic_declaration(&instruction));
        self.function.body += &format!("  {instruction}\n");
    }

    /// Adds an instruction whose result has type `ty`.
    pub fn emit(&mut self, ty: &Ty, instruction: impl Display) -> Value {
        let result = self.create_local(ty.clone());
        self.emit_line(format_args!("{} = {instruction}", result.name));
        result
    }

    pub fn begin_block(&mut self, label: &str) {
        self.function.body += &format!("{label}:\n");
        self.function.block = label.to_owned();
    }

    pub fn emit_alloca(&mut self, ty: &Ty, align: usize) -> Value {
        let slot = self.create_local(Ty::Pointer(PRIVATE));
        self.function.allocas += &format!("  {} = alloca {ty}, align {align}\n", slot.name);
        slot
    }

    pub fn current_module(&mut self) -> &mut ModulePart {
        &mut self.program.modules[self.module]
    }

    /// Picks a module whose symbols the current module may reference. `llvm-link --only-needed` visits each library
    /// once, so a library references no earlier library.
    pub fn pick_module(&mut self) -> usize {
        let module = self.sampler.sample_below(MODULE_COUNT);
        if (INPUT_COUNT..self.module).contains(&module) { self.module } else { module }
    }

    /// Calls `generate` with `module` as the current module.
    pub fn with_module<T>(&mut self, module: usize, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.module, module);
        let result = generate(self);
        self.module = outer;
        result
    }

    pub fn add_declaration(&mut self, declaration: impl Display) {
        self.current_module().declarations.insert(declaration.to_string());
    }

    /// Emits a conditional branch to blocks that `generate_arm` fills, first for true and then for false, and continues
    /// at their join block.
    pub fn emit_if_else(&mut self, condition: &Value, mut generate_arm: impl FnMut(&mut Self, bool)) {
        let [then, otherwise, join] = ["then", "else", "join"].map(|prefix| self.make_unique_name(prefix));
        self.emit_line(format_args!("br {condition}, label %{then}, label %{otherwise}"));
        let dominating_count = self.function.available_values.len();
        for (label, is_true) in [(then, true), (otherwise, false)] {
            self.begin_block(&label);
            generate_arm(self, is_true);
            self.function.available_values.truncate(dominating_count);
            self.emit_line(format_args!("br label %{join}"));
        }
        self.begin_block(&join);
    }

    /// Emits a loop of `count` iterations, which must be a positive `i32`. `generate_body` receives the index.
    pub fn emit_loop(&mut self, count: &Value, generate_body: impl FnOnce(&mut Self, &Value)) {
        let [header, latch, exit] = ["loop", "latch", "exit"].map(|prefix| self.make_unique_name(prefix));
        let [index, next] = [(); 2].map(|()| self.create_local(count.ty.clone()));
        let preheader = self.function.block.clone();
        self.emit_line(format_args!("br label %{header}"));
        self.begin_block(&header);
        self.emit_line(format_args!("{} = phi i32 [ 0, %{preheader} ], [ {}, %{latch} ]", index.name, next.name));
        generate_body(self, &index);
        self.emit_line(format_args!("br label %{latch}"));
        self.begin_block(&latch);
        self.emit_line(format_args!("{} = add {index}, 1", next.name));
        let continues = self.emit(&Ty::Int(1), format_args!("icmp ult {next}, {}", count.name));
        self.emit_line(format_args!("br {continues}, label %{header}, label %{exit}"));
        self.begin_block(&exit);
    }

    /// Adds a line at module level.
    pub fn add_definition(&mut self, definition: impl Display) {
        self.current_module().definitions += &format!("{definition}\n");
    }

    /// Defines a function whose instructions `generate_body` adds. The current function resumes afterwards.
    pub fn define_function(&mut self, header: &str, generate_body: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.function, Function { block: "entry".into(), ..Function::default() });
        generate_body(self);
        let Function { allocas, body, .. } = mem::replace(&mut self.function, outer);
        self.add_definition(format_args!("define {header} {{\nentry:\n{allocas}{body}}}"));
    }

    pub fn emit_byte_offset(&mut self, pointer: &Value, bytes: usize) -> Value {
        self.emit(&pointer.ty, format_args!("getelementptr inbounds i8, {pointer}, i64 {bytes}"))
    }

    pub fn emit_load(&mut self, ty: &Ty, pointer: &Value, align: usize) -> Value {
        self.emit(ty, format_args!("load {ty}, {pointer}, align {align}"))
    }

    pub fn emit_store(&mut self, value: &Value, pointer: &Value, align: usize) {
        self.emit_line(format_args!("store {value}, {pointer}, align {align}"));
    }

    pub fn emit_memcpy(&mut self, to: &Value, from: &Value, bytes: usize) {
        let (t, f) = (to.ty.mangled_name(), from.ty.mangled_name());
        self.emit_line(format_args!("call void @llvm.memcpy.{t}.{f}.i64({to}, {from}, i64 {bytes}, i1 false)"));
    }

    /// `value` cast to `ty`, unless it has that type already.
    pub fn emit_cast(&mut self, opcode: &str, value: Value, ty: &Ty) -> Value {
        if value.ty == *ty { value } else { self.emit(ty, format_args!("{opcode} {value} to {ty}")) }
    }
}

/// Returns the declaration of the intrinsic that `instruction` calls, if any.
fn get_intrinsic_declaration(instruction: &str) -> Option<String> {
    let (before, call) = instruction.split_once(" @llvm.")?;
    let (name, arguments) = call.strip_suffix(')')?.split_once('(')?;
    let result = before.split_once("call ")?.1;
    let result = result.trim_start_matches("fast ").trim_start_matches("reassoc ").trim_start_matches("nnan ");
    let mut depth = 0;
    let arguments = arguments.split_terminator(|character| {
        depth += i32::from(matches!(character, '<' | '(')) - i32::from(matches!(character, '>' | ')'));
        character == ',' && depth == 0
    });
    Some(format!(
        "declare {result} @llvm.{name}({})",
        join_with_commas(arguments.map(|text| parse_leading_type(text.trim_start())))
    ))
}

/// The scalar or vector type that an argument starts with.
fn parse_leading_type(argument: &str) -> &str {
    let end = match argument {
        _ if argument.starts_with('<') => '>',
        _ if argument.starts_with("ptr addrspace") => ')',
        _ => ' ',
    };
    argument.split_inclusive(end).next().unwrap_or(argument).trim_end()
}
