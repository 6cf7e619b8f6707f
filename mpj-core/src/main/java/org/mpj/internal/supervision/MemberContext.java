package org.mpj.internal.supervision;

import java.util.UUID;

/** One member's end of a communicator: its process, and the id of its context. The first member's end identifies the communicator. */
public record MemberContext(UUID process, long context) {}
