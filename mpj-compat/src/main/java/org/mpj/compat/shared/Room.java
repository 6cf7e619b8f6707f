package org.mpj.compat.shared;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.mpj.Buf;
import org.mpj.Datatype;

/**
 * The memory that a receiver names for one block of a collective. The block may be shorter.
 *
 * @param lowBytes where its data starts in the buffer that holds all rooms of the call
 * @param highBytes where its data ends there
 */
public record Room(Buf<?> view, long lowBytes, long highBytes) {
    /** For a call with one room. */
    public static Room of(Buf<?> view) {
        return at(0, view.type(), view);
    }

    /** The view's items are laid out as {@code item}, and the first has its origin {@code originBytes} into the buffer. */
    public static Room at(long originBytes, Datatype<?> item, Buf<?> view) {
        long first = originBytes + item.trueLowerBoundBytes();
        long last = first + (view.count() - 1) * item.extentBytes();
        return new Room(view, Math.min(first, last), Math.max(first, last) + item.trueExtentBytes());
    }

    /** Whether no room starts within the range of another. Rooms that interleave fail this test, though they share no byte. */
    static boolean lieApart(List<Room> rooms) {
        List<Room> sorted = new ArrayList<>(rooms);
        sorted.removeIf(room -> room.view.sizeBytes() == 0);
        sorted.sort(Comparator.comparingLong(Room::lowBytes));
        for (int i = 1; i < sorted.size(); i++) {
            if (sorted.get(i).lowBytes < sorted.get(i - 1).highBytes) {
                return false;
            }
        }
        return true;
    }

    /** The fewest items that hold so many bytes, or all if there are too few. */
    Buf<?> first(long bytes) {
        if (bytes >= view.sizeBytes()) {
            return view;
        }
        long itemBytes = view.type().sizeBytes();
        return view.slice(0, (bytes + itemBytes - 1) / itemBytes);
    }
}
