package org.mpj.internal.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Numbers the sites of a JVM. Safe from any thread. */
final class Sites {
    /** A program may put a step's number into a region's name. The regions beyond this many share one site. */
    static final int MAX_REGIONS = 1000;

    static final int MAX_NAME_CHARS = 200;

    private static final Site OTHER_REGIONS = new Site(Site.Kind.REGION, "(regions past the first 1,000)", "");

    private final Map<Site, Integer> numbers = new ConcurrentHashMap<>();
    private final List<Site> sites = new ArrayList<>();
    private int regions;

    int numberOf(Site site) {
        Integer known = numbers.get(site);
        return known != null ? known : add(site);
    }

    int numberOfRegion(String name) {
        String kept = name.length() > MAX_NAME_CHARS ? name.substring(0, MAX_NAME_CHARS) : name;
        return numberOf(new Site(Site.Kind.REGION, kept, ""));
    }

    private synchronized int add(Site site) {
        boolean isRegion = site.kind() == Site.Kind.REGION;
        Site added = isRegion && regions >= MAX_REGIONS && !numbers.containsKey(site) ? OTHER_REGIONS : site;
        Integer known = numbers.putIfAbsent(added, sites.size());
        if (known != null) {
            return known;
        }
        regions += isRegion ? 1 : 0;
        sites.add(added);
        return sites.size() - 1;
    }

    synchronized Site get(int number) {
        return sites.get(number);
    }
}
