//! An allocator that keeps a copy of what is freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;

struct Spy;

#[global_allocator]
static ALLOCATOR: Spy = Spy;
static FREED: Mutex<Option<Vec<u8>>> = Mutex::new(None);

// SAFETY: `System` does the work.
unsafe impl GlobalAlloc for Spy {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // The lock is taken only if the copy itself is being moved or freed.
        if let Ok(Some(freed)) = FREED.try_lock().as_deref_mut() {
            // SAFETY: the block is still allocated.
            freed.extend((0..layout.size()).map(|i| unsafe { block.add(i).read_volatile() }));
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The last contents of every block that `run` frees.
pub fn freed_by(run: impl FnOnce()) -> Vec<u8> {
    *FREED.lock().unwrap() = Some(Vec::new());
    run();
    FREED.lock().unwrap().take().expect("it was set above")
}
