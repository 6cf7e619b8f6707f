import org.jspecify.annotations.NullMarked;

/** The collective algorithms, and the table that chooses among them. */
@NullMarked
module org.mpj.collectives {
    requires org.mpj.core;

    provides org.mpj.internal.schedule.Planner.Provider with
            org.mpj.collectives.Planners;
}
