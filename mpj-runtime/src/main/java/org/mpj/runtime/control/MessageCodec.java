package org.mpj.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;

/** A {@link Message} on the wire: one byte for its kind, then its fields. Texts and lists start with their length. */
final class MessageCodec {
    /** The most bytes in a text, and the most items in a list. A longer text is cut. */
    static final int MAX_LENGTH = 1 << 20;

    private static final int PLACE = 1;
    private static final int MEET = 2;
    private static final int MET = 3;
    private static final int LEFT = 4;
    private static final int CANNOT_START = 5;
    private static final int THREW = 6;
    private static final int ABORT = 7;
    private static final int EXITING = 8;

    private MessageCodec() {}

    static void write(Message message, DataOutput out) throws IOException {
        if (message instanceof Message.Place place) {
            out.writeByte(PLACE);
            writeText(place.host(), out);
            out.writeBoolean(place.crowded());
            writeText(place.transport(), out);
            out.writeLong(place.agentPid());
        } else if (message instanceof Message.Meet meet) {
            out.writeByte(MEET);
            meet.contact().writeTo(out);
        } else if (message instanceof Message.Met met) {
            out.writeByte(MET);
            out.writeInt(met.contacts().size());
            for (Contact contact : met.contacts()) {
                contact.writeTo(out);
            }
        } else if (message instanceof Message.Left) {
            out.writeByte(LEFT);
        } else if (message instanceof Message.CannotStart cannotStart) {
            out.writeByte(CANNOT_START);
            writeText(cannotStart.reason(), out);
        } else if (message instanceof Message.Threw threw) {
            out.writeByte(THREW);
            writeText(threw.stackTrace(), out);
            out.writeInt(threw.missingPeer());
        } else if (message instanceof Message.Abort abort) {
            out.writeByte(ABORT);
            out.writeInt(abort.exitCode());
        } else {
            List<Long> pids = ((Message.Exiting) message).descendantPids();
            out.writeByte(EXITING);
            out.writeInt(pids.size());
            for (long pid : pids) {
                out.writeLong(pid);
            }
        }
    }

    /** Reads one message. Contacts in it are given {@code secret}. */
    static Message read(DataInput in, Secret secret) throws IOException {
        int kind = in.readUnsignedByte();
        return switch (kind) {
            case PLACE -> new Message.Place(readText(in), in.readBoolean(), readText(in), in.readLong());
            case MEET -> new Message.Meet(Contact.readFrom(in, secret));
            case MET -> {
                List<Contact> contacts = new ArrayList<>();
                for (int left = readLength(in); left > 0; left--) {
                    contacts.add(Contact.readFrom(in, secret));
                }
                yield new Message.Met(contacts);
            }
            case LEFT -> new Message.Left();
            case CANNOT_START -> new Message.CannotStart(readText(in));
            case THREW -> new Message.Threw(readText(in), in.readInt());
            case ABORT -> new Message.Abort(in.readInt());
            case EXITING -> {
                List<Long> pids = new ArrayList<>();
                for (int left = readLength(in); left > 0; left--) {
                    pids.add(in.readLong());
                }
                yield new Message.Exiting(pids);
            }
            default -> throw new ProtocolException("it sent a message of the unknown kind " + kind);
        };
    }

    private static void writeText(String text, DataOutput out) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        int length = Math.min(bytes.length, MAX_LENGTH);
        out.writeInt(length);
        out.write(bytes, 0, length);
    }

    private static String readText(DataInput in) throws IOException {
        byte[] bytes = new byte[readLength(in)];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }

    private static int readLength(DataInput in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > MAX_LENGTH) {
            throw new ProtocolException("it sent the length " + length + ", but the limit is " + MAX_LENGTH);
        }
        return length;
    }
}
