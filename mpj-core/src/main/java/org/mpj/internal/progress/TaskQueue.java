package org.mpj.internal.progress;

import org.jspecify.annotations.Nullable;

/** Tasks in the order in which they were added. Adding one that is queued does nothing. */
final class TaskQueue {
    private @Nullable Task first;
    private @Nullable Task last;

    boolean isEmpty() {
        return first == null;
    }

    void add(Task task) {
        if (!task.queued) {
            task.queued = true;
            if (last == null) {
                first = task;
            } else {
                last.next = task;
            }
            last = task;
        }
    }

    /** Runs the tasks that are queued now, and returns how much they have done. */
    int run() {
        Task end = last;
        int work = 0;
        for (Task task = null; task != end && (task = first) != null; ) {
            first = task.next;
            if (first == null) {
                last = null;
            }
            task.next = null;
            task.queued = false;
            work += task.run();
        }
        return work;
    }
}
