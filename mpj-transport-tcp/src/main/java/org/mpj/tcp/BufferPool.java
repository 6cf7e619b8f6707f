package org.mpj.tcp;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.io.netty.buffer.AbstractByteBufAllocator;
import org.mpj.internal.io.netty.buffer.ByteBuf;
import org.mpj.internal.io.netty.buffer.ByteBufAllocator;
import org.mpj.internal.io.netty.buffer.Unpooled;
import org.mpj.internal.io.netty.buffer.UnpooledHeapByteBuf;
import org.mpj.internal.io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import org.mpj.internal.io.netty.channel.RecvByteBufAllocator;

/**
 * The buffers of one process's pipelines. Only the holder of the progress lock uses them, so a few stacks will do. Netty's own
 * allocators are made for many threads, and take long to load and to compile.
 */
final class BufferPool extends AbstractByteBufAllocator {
    /** Room for a TLS record. */
    private static final int SMALL_BYTES = 17 << 10;

    private static final int MAX_SPARES = 32;

    private final ArrayDeque<HeapBuffer> small = new ArrayDeque<>();
    private final ArrayDeque<HeapBuffer> large = new ArrayDeque<>();

    /** For links with no TLS, whose last handler takes all bytes of a read at once. */
    private @Nullable ByteBuf direct;

    /** Where a channel reads to. The JDK's ciphers are fastest on the heap, and a socket on direct memory. */
    RecvByteBufAllocator forReads(boolean withTls, int readsPerPoll) {
        return new DefaultMaxMessagesRecvByteBufAllocator(readsPerPoll) {
            @Override
            public ExtendedHandle newHandle() {
                return new MaxMessageHandle() {
                    @Override
                    public int guess() {
                        return Chunk.CAPACITY;
                    }

                    @Override
                    public ByteBuf allocate(ByteBufAllocator pool) {
                        return withTls ? heapBuffer(Chunk.CAPACITY) : sharedDirect();
                    }
                };
            }
        };
    }

    private ByteBuf sharedDirect() {
        if (direct == null) {
            direct = Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(Chunk.CAPACITY));
        }
        return direct.clear().retain();
    }

    @Override
    protected ByteBuf newHeapBuffer(int bytes, int maxBytes) {
        ArrayDeque<HeapBuffer> spares = bytes <= SMALL_BYTES ? small : large;
        HeapBuffer spare = spares.pollLast();
        return spare == null
                ? new HeapBuffer(Math.max(bytes, SMALL_BYTES), spares)
                : spare.reuse().ensureWritable(bytes);
    }

    @Override
    protected ByteBuf newDirectBuffer(int bytes, int maxBytes) {
        return Unpooled.directBuffer(bytes, maxBytes);
    }

    @Override
    public boolean isDirectBufferPooled() {
        return false;
    }

    private final class HeapBuffer extends UnpooledHeapByteBuf {
        private final ArrayDeque<HeapBuffer> spares;

        HeapBuffer(int bytes, ArrayDeque<HeapBuffer> spares) {
            super(BufferPool.this, bytes, Integer.MAX_VALUE);
            this.spares = spares;
        }

        ByteBuf reuse() {
            resetRefCnt();
            return clear();
        }

        @Override
        protected void deallocate() {
            if (spares.size() < MAX_SPARES) {
                spares.addLast(this);
            }
        }
    }
}
