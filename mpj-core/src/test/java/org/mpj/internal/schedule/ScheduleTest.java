package org.mpj.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScheduleTest {
    private final Call call = new Call();

    @Test
    void sizesAreEqualIfTheyAgreeForAllCounts() {
        Size second = Size.sentStart(2).minus(Size.sentStart(1));

        assertThat(Size.sentStart(1).plus(second)).isEqualTo(Size.sentStart(2));
        assertThat(Size.INPUT.times(3).minus(Size.INPUT)).isEqualTo(Size.INPUT.plus(Size.INPUT));
        assertThat(second).isNotEqualTo(Size.receivedStart(2).minus(Size.receivedStart(1)));
        assertThat(Size.INPUT.dividedBy(Size.of(2)).times(2)).isNotEqualTo(Size.INPUT);
    }

    @Test
    void aScheduleServesAllCountsOnOneSideOfAThreshold() {
        call.inputBytes = 10;
        Schedule schedule = plan((collective, root, steps) -> {
            Size half = steps.input().bytes().dividedBy(Size.of(2));
            steps.send(1, steps.isAtMost(half, 50) ? steps.input().slice(half, half) : steps.input());
        });
        long[] values = schedule.newValues();

        call.inputBytes = 100;
        assertThat(schedule.evaluate(call, new long[0], values)).isTrue();
        assertThat(values[schedule.steps[0].sourceAt()]).isEqualTo(50);
        assertThat(values[schedule.steps[0].bytes()]).isEqualTo(50);
        call.inputBytes = 102;
        assertThat(schedule.evaluate(call, new long[0], values)).isFalse();
    }

    @Test
    void aSendIsVolatileOnlyIfItsOwnRoundOverwritesItsSource() {
        Schedule schedule = plan((collective, root, steps) -> {
            steps.send(1, steps.output());
            steps.await();
            steps.send(1, steps.output());
            steps.receive(1, steps.output());
        });

        assertThat(schedule.steps)
                .extracting(Step::action)
                .containsExactly(
                        Step.Action.SEND,
                        Step.Action.AWAIT,
                        Step.Action.SEND_VOLATILE,
                        Step.Action.RECEIVE,
                        Step.Action.AWAIT);
    }

    private Schedule plan(Planner planner) {
        return Schedule.plan(planner, call, 0, new int[2]);
    }
}
