package com.example.boot;

import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;
import org.slf4j.LoggerFactory;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;

/** Each rank logs the number of ranks. With an argument, the program launches two ranks instead. */
public class Application implements CommandLineRunner {
    public static void main(String[] args) {
        if (args.length > 0) {
            System.exit(Mpj.launch(Launch.of(Application.class).ranks(2)));
        }
        SpringApplication.run(Application.class, args);
    }

    @Override
    public void run(String... args) {
        Mpj.run(world -> LoggerFactory.getLogger(Application.class).warn("{} ranks", world.allreduce(1, Op.SUM)));
    }
}
