//! Refusing what Landlock does not cover, with a seccomp filter: sockets, and changes to a file's attributes.

use std::collections::BTreeMap;
use std::ffi::c_long;
use std::io;

use rustix::thread::{self, CapabilitySet};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

/// Calls that are too new for `libc` to name everywhere. Their numbers are the same on every architecture.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

const REFUSED: &[c_long] = &[
    libc::SYS_socket,
    // A ring can open sockets by itself.
    libc::SYS_io_uring_setup,
    // The user's keys, and the memory and queues that their other programs share.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    libc::SYS_mq_open,
    libc::SYS_msgget,
    libc::SYS_msgrcv,
    libc::SYS_msgsnd,
    libc::SYS_shmat,
    libc::SYS_shmget,
    // A process that left its group would outlive the script.
    libc::SYS_setsid,
    // Landlock has no say over a file's mode, owner, times and attributes.
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
    FILE_SETATTR,
    // Nor over its length, before Linux 6.2. A filter cannot see the flags of `openat2`.
    libc::SYS_truncate,
    libc::SYS_openat2,
];

/// The older forms of those, which later architectures lack.
#[cfg(target_arch = "x86_64")]
const OLDER_FORMS: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: &[c_long] = &[];

/// On x86-64 this bit gives each call a second number.
const X32_BIT: i64 = 0x4000_0000;

/// Binds the calling thread.
pub(super) fn restrict() -> Result<(), seccompiler::Error> {
    seccompiler::apply_filter(&program()?)
}

fn program() -> Result<BpfProgram, BackendError> {
    let rule = |argument, operator, value: i32| {
        let value = value.unsigned_abs().into();
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            operator,
            value,
        )?])
    };
    let masked = |mask: i32| SeccompCmpOp::MaskedEq(mask.unsigned_abs().into());
    let empties_unwritable =
        |flags| rule(flags, masked(libc::O_ACCMODE | libc::O_TRUNC), libc::O_TRUNC);

    let mut calls: Vec<_> =
        REFUSED.iter().chain(OLDER_FORMS).map(|&call| (call, Vec::new())).collect();
    // Node speaks to a child over a pair of stream sockets. A datagram socket could be sent elsewhere,
    // and the mask takes in `SOCK_RAW`, which Linux treats as one.
    let other_pairs =
        vec![rule(0, SeccompCmpOp::Ne, libc::AF_UNIX)?, rule(1, masked(0xe), libc::SOCK_DGRAM)?];
    calls.push((libc::SYS_socketpair, other_pairs));
    calls.push((libc::SYS_openat, vec![empties_unwritable(2)?]));
    #[cfg(target_arch = "x86_64")]
    calls.push((libc::SYS_open, vec![empties_unwritable(1)?]));

    #[allow(clippy::useless_conversion, reason = "`c_long` is narrower on 32-bit systems")]
    let numbered = calls.into_iter().map(|(call, rules)| (i64::from(call), rules));
    let rules: BTreeMap<_, _> = numbered
        .flat_map(|(call, rules)| [(call | X32_BIT, rules.clone()), (call, rules)])
        .collect();
    let refusal = SeccompAction::Errno(libc::EACCES.unsigned_abs());
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?
        .try_into()
}

/// Leaves root only its right to read any user's files, as a container needs for a mounted project.
/// A program that the thread starts under Landlock gains none back.
pub(super) fn drop_capabilities() -> io::Result<()> {
    let mut sets = thread::capabilities(None)?;
    for set in [&mut sets.effective, &mut sets.permitted, &mut sets.inheritable] {
        *set &= CapabilitySet::DAC_OVERRIDE;
    }
    Ok(thread::set_capabilities(None, sets)?)
}
