//! Converts the grammar's requirements into the version, capabilities and extensions to declare.
//!
//! Each choice depends only on [`Allowed`], never on earlier choices, so the union is independent of the fragment
//! boundaries.

use spirant_grammar::Requirement;
use spirv::{Capability, GroupOperation};

use crate::grammar::{self, Enumerant, Instruction, Kind};
use crate::{Capabilities, Environment, Extension, Extensions, Fault, Feature, Opcode, Version};

/// The versions and extensions that a module may use. It declares only those that it requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowed {
    /// The highest version that the module may declare.
    pub max_version: Version,
    /// The extensions that it may declare.
    pub extensions: Extensions,
}

impl Default for Allowed {
    /// Any version, and no extension.
    fn default() -> Self {
        Self { max_version: Version::LATEST, extensions: Extensions::NONE }
    }
}

impl Allowed {
    /// Whether an extension is allowed under exactly this name.
    #[inline]
    pub fn has(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether an extension is allowed, or is a dependency of an allowed extension.
    fn may_declare(&self, extension: Extension) -> bool {
        self.has(extension)
            || extension == Extension::SPV_EXT_shader_atomic_float_add
                && self.has(Extension::SPV_EXT_shader_atomic_float16_add)
    }

    /// Whether a kernel can use an instruction, assuming that its operands have no requirements.
    pub fn supports(&self, op: impl Into<Opcode>) -> bool {
        grammar::instruction(op)
            .is_some_and(|instruction| self.can_satisfy(|requirements| requirements.add_instruction(self, instruction)))
    }

    /// Whether a kernel module can declare a capability.
    pub fn supports_capability(&self, capability: Capability) -> bool {
        self.can_satisfy(|requirements| requirements.add_capability(self, capability))
    }

    /// Whether a kernel can use an enumerant, such as a decoration or one bit of a loop control.
    pub fn supports_enumerant(&self, kind: Kind, value: u32) -> bool {
        kind.enumerant(value)
            .is_some_and(|enumerant| self.can_satisfy(|requirements| requirements.add_enumerant(self, kind, enumerant)))
    }

    fn can_satisfy(&self, add: impl FnOnce(&mut Requirements) -> Result<(), Fault>) -> bool {
        add(&mut Requirements::default()).is_ok()
    }
}

/// The version, capabilities and extensions that a set of instructions requires.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Requirements {
    pub(crate) environment: Environment,
    pub(crate) version: Version,
    pub(crate) capabilities: Capabilities,
    pub(crate) extensions: Extensions,
    /// The last version and the opcode of the instruction that is removed from SPIR-V earliest.
    pub(crate) removed: Option<(Version, u16)>,
}

impl Default for Requirements {
    fn default() -> Self {
        Self::new(Environment::OpenCl)
    }
}

/// The capabilities that only graphics drivers accept. Every other such capability implies one of these.
const GRAPHICS_CAPABILITIES: [u32; 3] =
    [Capability::Matrix as u32, Capability::Shader as u32, Capability::SubgroupBallotKHR as u32];
/// The same for OpenCL drivers.
const KERNEL_CAPABILITIES: [u32; 4] =
    [Capability::Kernel as u32, Capability::Addresses as u32, Capability::Linkage as u32, Capability::Groups as u32];

impl Requirements {
    /// The requirements of no instruction.
    pub(crate) fn new(environment: Environment) -> Self {
        Self {
            environment,
            version: Version::V1_0,
            capabilities: Capabilities::NONE,
            extensions: Extensions::NONE,
            removed: None,
        }
    }

    fn create_environment_fault(&self, feature: Feature) -> Fault {
        match self.environment {
            Environment::OpenCl => Fault::NotForKernels(feature),
            Environment::Vulkan => Fault::NotForShaders(feature),
        }
    }

    pub(crate) fn merge_requirements(&mut self, other: &Self) {
        self.version = self.version.max(other.version);
        self.capabilities.0.union_with(&other.capabilities.0);
        self.extensions.union_with(&other.extensions);
        self.record_removed_instruction(other.removed);
    }

    fn record_removed_instruction(&mut self, removed: Option<(Version, u16)>) {
        self.removed = self.removed.into_iter().chain(removed).min();
    }

    pub(crate) fn add_instruction(&mut self, allowed: &Allowed, instruction: &Instruction) -> Result<(), Fault> {
        if instruction.requirement().is_always_met(self.environment) {
            return Ok(());
        }
        let (op, requirement) = (instruction.opcode(), instruction.requirement().get());
        self.record_removed_instruction(requirement.last_version.map(|version| (version, op.0)));
        self.add_requirement(allowed, requirement, Feature::Instruction(op))
    }

    pub(crate) fn add_enumerant(
        &mut self,
        allowed: &Allowed,
        kind: Kind,
        enumerant: &'static Enumerant,
    ) -> Result<(), Fault> {
        let feature = Feature::Enumerant(kind, enumerant);
        match kind {
            Kind::Capability => self.add_capability_value(allowed, enumerant.value(), feature),
            // The capability of each group instruction enables these operations.
            Kind::GroupOperation if enumerant.value() <= GroupOperation::ExclusiveScan as u32 => Ok(()),
            _ if enumerant.requirement().is_always_met(self.environment) => Ok(()),
            _ => self.add_requirement(allowed, enumerant.requirement().get(), feature),
        }
    }

    pub(crate) fn add_capability(&mut self, allowed: &Allowed, capability: Capability) -> Result<(), Fault> {
        let enumerant = Kind::Capability.enumerant(capability as u32).ok_or_else(create_unknown_capability_fault)?;
        self.add_enumerant(allowed, Kind::Capability, enumerant)
    }

    /// Adds the first of `capabilities` that is available in the environment and allowed.
    pub(crate) fn add_any_capability(
        &mut self,
        allowed: &Allowed,
        capabilities: &[u32],
        feature: Feature,
    ) -> Result<(), Fault> {
        if let [only] = *capabilities {
            return self.add_capability_value(allowed, only, feature);
        }
        let mut error = self.create_environment_fault(feature);
        for &capability in capabilities {
            let mut candidate = *self;
            match candidate.add_capability_value(allowed, capability, feature) {
                Ok(()) => {
                    *self = candidate;
                    return Ok(());
                }
                Err(fault) if matches!(error, Fault::NotForKernels(_) | Fault::NotForShaders(_)) => error = fault,
                Err(_) => {}
            }
        }
        Err(error)
    }

    /// Adds the first allowed of `extensions`, or else `version`.
    pub(crate) fn add_extension_or_version(
        &mut self,
        allowed: &Allowed,
        mut extensions: impl Iterator<Item = Extension> + Clone,
        version: Option<Version>,
        feature: Feature,
    ) -> Result<(), Fault> {
        match (extensions.clone().find(|&extension| allowed.may_declare(extension)), version) {
            (Some(extension), _) => self.extensions.insert(extension),
            (None, Some(version)) if version <= allowed.max_version => self.version = self.version.max(version),
            (None, _) => return Err(Fault::NotAllowed { feature, version, extension: extensions.next() }),
        }
        Ok(())
    }

    pub(crate) fn add_extension(
        &mut self,
        allowed: &Allowed,
        extension: Extension,
        feature: Feature,
    ) -> Result<(), Fault> {
        self.add_extension_or_version(allowed, std::iter::once(extension), extension.core_version(), feature)
    }

    pub(crate) fn add_version(&mut self, allowed: &Allowed, version: Version, feature: Feature) -> Result<(), Fault> {
        self.add_extension_or_version(allowed, std::iter::empty(), Some(version), feature)
    }

    /// Adds the version or the extension of a requirement, leaving its capabilities to the caller.
    pub(crate) fn add_availability(
        &mut self,
        allowed: &Allowed,
        requirement: &Requirement,
        feature: Feature,
    ) -> Result<(), Fault> {
        let version = requirement.version;
        if version.is_none() && requirement.extensions().is_empty() {
            return Ok(()); // Its capability requires the extension.
        }
        let is_usable = |extension: &Extension| version.is_none() || extension.core_version() == version;
        self.add_extension_or_version(
            allowed,
            requirement.extensions().iter().copied().filter(is_usable),
            version,
            feature,
        )
    }

    fn add_requirement(&mut self, allowed: &Allowed, requirement: &Requirement, feature: Feature) -> Result<(), Fault> {
        let capabilities = requirement.capabilities(self.environment);
        if !capabilities.is_empty() {
            self.add_any_capability(allowed, capabilities, feature)?;
        }
        self.add_availability(allowed, requirement, feature)
    }

    fn add_capability_value(&mut self, allowed: &Allowed, capability: u32, feature: Feature) -> Result<(), Fault> {
        let unavailable =
            if self.environment == Environment::OpenCl { &GRAPHICS_CAPABILITIES[..] } else { &KERNEL_CAPABILITIES };
        if unavailable.contains(&capability) {
            return Err(self.create_environment_fault(feature));
        }
        let index = Kind::Capability.enumerant_index(capability).ok_or_else(create_unknown_capability_fault)?;
        if self.capabilities.0.contains(index) {
            return Ok(());
        }
        let requirement = Kind::Capability.enumerants()[index].requirement().get();
        for &implied in requirement.capabilities(self.environment) {
            self.add_capability_value(allowed, implied, feature)?;
        }
        self.add_availability(allowed, requirement, feature)?;
        self.capabilities.0.insert(index);
        Ok(())
    }
}

fn create_unknown_capability_fault() -> Fault {
    Fault::Malformed(spirv::Op::Capability.into())
}
