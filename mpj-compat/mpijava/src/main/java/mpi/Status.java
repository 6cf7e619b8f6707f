package mpi;

import org.jspecify.annotations.Nullable;
import org.mpj.compat.mpijava.ObjectMessages;
import org.mpj.compat.mpijava.RanksAndTags;

/** What a receive or a probe found. */
public class Status {
    public int source = RanksAndTags.ANY;
    public int tag = RanksAndTags.ANY;

    /** The place of its request, after a call on several. */
    public int index;

    /** The number of items that were received; after a probe, of elements. */
    public int count;

    public int numEls;
    public int countInBytes;

    private org.mpj.@Nullable Status found;

    public Status() {}

    /** {@code type} is null for a probe or a send. */
    Status(org.mpj.Status found, @Nullable Datatype type) {
        this.found = found;
        this.source = RanksAndTags.theirRank(found.source());
        this.tag = RanksAndTags.theirTag(found.tag());
        this.countInBytes = (int) Math.min(Integer.MAX_VALUE, found.bytes());
        this.numEls = type == null ? (int) ObjectMessages.values(found) : Get_elements(type);
        this.count = type == null ? numEls : Get_count(type);
    }

    public final int Get_count(Datatype datatype) {
        long size = datatype.map.size();
        int elements = Get_elements(datatype);
        return elements == 0
                ? 0
                : size == 0 || elements < 0 || elements % size != 0 ? RanksAndTags.UNDEFINED : (int) (elements / size);
    }

    public final int Get_elements(Datatype datatype) {
        if (found == null) {
            return 0;
        }
        int bytes = datatype.map.base().bytes;
        return (int)
                (datatype.map.holdsObjects()
                        ? ObjectMessages.objects(found)
                        : found.bytes() % bytes == 0 ? found.bytes() / bytes : RanksAndTags.UNDEFINED);
    }

    public boolean Test_cancelled() {
        return found != null && found.cancelled();
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}
}
