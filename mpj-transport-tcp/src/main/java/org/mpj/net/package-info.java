/**
 * How every TCP connection of a job is made: between ranks, to a port, a rendezvous server, a relay or an agent.
 *
 * <pre>
 * Dialer                                        Listener
 *   one ConnectAttempt for each address  ----&gt;    holds a limited number of unproven callers
 *   Handshake, with a Hello each way     &lt;---&gt;    both prove the secret
 *   Tls, if the Hellos name certificates &lt;---&gt;    each accepts only the certificate that was named
 * </pre>
 *
 * Nothing here uses Netty, and TLS is loaded only for a connection that leaves the host. So a job on one host pays for neither.
 */
package org.mpj.net;
