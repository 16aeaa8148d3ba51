//! Learns whether the stack accepted a typed password.
//!
//! Neither pam_setcred nor pam_end can tell us: cron and a cached sudo call the first with no password, and
//! swaylock calls both as if it had succeeded, whatever happened. But libpam gives the stack's real result to the
//! PAM_FAIL_DELAY callback, just before pam_authenticate returns. So we stand in for that callback for one
//! call. Where another module asks for the password, we stand in for the conversation too, to see that it did.
#![allow(unsafe_code)]

use std::{
    cell::{Cell, RefCell},
    ffi::{c_char, c_int, c_uint, c_void},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
    sync::{Arc, Weak},
    time::Duration,
};

use pam::{
    constants::{PAM_PROMPT_ECHO_OFF, PamResultCode},
    items::{ItemType, User},
    module::PamHandle,
};

use crate::{
    agent::PasswordReport,
    handle::{Handle, pam_get_item, pam_set_item},
};

const KEY: &str = "tacit.witness";

type Delay = unsafe extern "C" fn(status: c_int, microseconds: c_uint, data: *mut c_void);
type Converse = unsafe extern "C" fn(c_int, *const *const Message, *mut *mut Response, *mut c_void) -> c_int;

/// `struct pam_conv`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Conversation {
    converse: Option<Converse>,
    data: *mut c_void,
}

/// The first field of `struct pam_message`.
#[repr(C)]
struct Message {
    style: c_int,
}

/// `struct pam_response`.
#[repr(C)]
struct Response {
    text: *const c_char,
    code: c_int,
}

thread_local! {
    /// The callback is given no handle. It runs on the thread that called the module.
    static CURRENT: RefCell<Weak<Witness>> = const { RefCell::new(Weak::new()) };
}

/// One to a handle, which owns it. PAM lets only one thread use a handle at a time.
pub struct Witness {
    handle: *mut PamHandle,
    host_delay: Cell<Option<Delay>>,
    host_conversation: Cell<Option<Conversation>>,
    saw_password: Cell<bool>,
    report: Cell<Option<PasswordReport>>,
}

impl Witness {
    pub fn of_typed_password(handle: &mut Handle, report: PasswordReport) {
        if let Some(witness) = Self::summon(handle, report) {
            witness.saw_password.set(true);
        }
    }

    pub fn of_later_prompts(handle: &mut Handle, report: PasswordReport) {
        if let Some(witness) =
            Self::summon(handle, report).filter(|witness| witness.host_conversation.get().is_none())
        {
            witness.host_conversation.set(witness.conversation());
            let ours =
                Conversation { converse: Some(converse), data: Arc::as_ptr(&witness).cast_mut().cast() };
            witness.set_item(ItemType::Conv, (&raw const ours).cast());
        }
    }

    /// Tacit itself granted, so the stack's success says nothing of any password.
    pub fn dismiss(handle: &mut Handle) {
        if let Some(witness) = Self::find(handle) {
            witness.report.take();
        }
    }

    fn find(handle: &Handle) -> Option<Arc<Self>> {
        // SAFETY: only `summon` uses this key, and it stores this type.
        unsafe { handle.0.get_data::<Arc<Self>>(KEY) }.ok().cloned()
    }

    fn summon(handle: &mut Handle, report: PasswordReport) -> Option<Arc<Self>> {
        if Self::find(handle).is_none() {
            #[allow(clippy::arc_with_non_send_sync, reason = "another thread may end the handle later")]
            let witness = Arc::new(Self {
                handle: handle.0,
                host_delay: Cell::default(),
                host_conversation: Cell::default(),
                saw_password: Cell::default(),
                report: Cell::default(),
            });
            handle.0.set_data(KEY, Box::new(witness)).ok()?;
        }
        let witness = Self::find(handle)?;
        witness.saw_password.set(false);
        witness.report.set(Some(report));
        let delay = witness.item(ItemType::FailDelay);
        if delay != stack_ended as *const c_void {
            // SAFETY: this item is a function of this type, or null.
            witness.host_delay.set(unsafe { std::mem::transmute::<*const c_void, Option<Delay>>(delay) });
            witness.set_item(ItemType::FailDelay, stack_ended as *const c_void);
        }
        CURRENT.set(Arc::downgrade(&witness));
        Some(witness)
    }

    /// Gives the host its callbacks back.
    fn withdraw(&self) {
        if self.item(ItemType::FailDelay) == stack_ended as *const c_void {
            self.set_item(
                ItemType::FailDelay,
                self.host_delay.get().map_or(ptr::null(), |delay| delay as *const c_void),
            );
        }
        let is_ours = self.conversation().is_some_and(|current| ptr::eq(current.data.cast(), self));
        if let Some(host) = self.host_conversation.take().filter(|_| is_ours) {
            self.set_item(ItemType::Conv, (&raw const host).cast());
        }
    }

    fn testify(&self, accepted: bool) {
        let Some(report) = self.report.take().filter(|_| accepted && self.saw_password.get()) else { return };
        // SAFETY: the handle owns this witness, so it is live.
        let handle = Handle::new(unsafe { &mut *self.handle });
        // A later module may have changed whom the stack was about.
        let same_user = matches!(handle.0.get_item::<User>(), Ok(Some(user)) if user.to_bytes() == report.user().as_bytes());
        if let Some(Err(failure)) = same_user.then(|| report.send()) {
            handle.log(libc::LOG_NOTICE, &format!("The password was not reported. {failure}"));
        }
    }

    fn conversation(&self) -> Option<Conversation> {
        // SAFETY: this item is a `struct pam_conv`, or null.
        unsafe { self.item(ItemType::Conv).cast::<Conversation>().as_ref() }.copied()
    }

    fn item(&self, item: ItemType) -> *const c_void {
        let mut value = ptr::null();
        // SAFETY: the handle owns this witness, so it is live.
        unsafe { pam_get_item(self.handle, item as c_int, &mut value) };
        value
    }

    fn set_item(&self, item: ItemType, value: *const c_void) {
        // SAFETY: the handle is live, and each caller passes its item's type. libpam copies a conversation.
        unsafe { pam_set_item(self.handle, item as c_int, value) };
    }
}

/// For a handle that ends before its stack did, or whose callback a later module took.
impl Drop for Witness {
    fn drop(&mut self) {
        self.withdraw();
    }
}

unsafe extern "C" fn stack_ended(status: c_int, microseconds: c_uint, _: *mut c_void) {
    let accepted = status == PamResultCode::PAM_SUCCESS as c_int;
    let host = CURRENT.take().upgrade().and_then(|witness| {
        witness.withdraw();
        _ = catch_unwind(AssertUnwindSafe(|| witness.testify(accepted)));
        witness.host_delay.get().zip(witness.conversation())
    });
    match host {
        // SAFETY: this is the call that libpam would have made.
        Some((delay, conversation)) => unsafe { delay(status, microseconds, conversation.data) },
        None if accepted => {}
        None => std::thread::sleep(Duration::from_micros(microseconds.into())),
    }
}

unsafe extern "C" fn converse(
    count: c_int,
    messages: *const *const Message,
    responses: *mut *mut Response,
    data: *mut c_void,
) -> c_int {
    // SAFETY: `data` is the witness that installed this function, and it withdraws before it is freed.
    let witness = unsafe { &*data.cast::<Witness>() };
    let Some(Conversation { converse: Some(host), data }) = witness.host_conversation.get() else {
        return PamResultCode::PAM_CONV_ERR as c_int;
    };
    // SAFETY: the arguments are passed on as they came. After a success, libpam's contract is `count` messages
    // and either null or `count` responses, each with null or a C string.
    unsafe {
        let code = host(count, messages, responses, data);
        if code == PamResultCode::PAM_SUCCESS as c_int && !responses.is_null() && !(*responses).is_null() {
            for index in 0..usize::try_from(count).unwrap_or(0) {
                let answer = (*(*responses).add(index)).text;
                if (**messages.add(index)).style == PAM_PROMPT_ECHO_OFF && !answer.is_null() && *answer != 0 {
                    witness.saw_password.set(true);
                }
            }
        }
        code
    }
}
