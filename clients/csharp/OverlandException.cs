using System;

namespace Overland
{
    /// <summary>gRPC's status codes, which the service uses over HTTP too.</summary>
    public enum StatusCode
    {
        Ok = 0,
        Cancelled = 1,
        Unknown = 2,
        InvalidArgument = 3,
        DeadlineExceeded = 4,
        NotFound = 5,
        AlreadyExists = 6,
        PermissionDenied = 7,
        ResourceExhausted = 8,
        FailedPrecondition = 9,
        Aborted = 10,
        OutOfRange = 11,
        Unimplemented = 12,
        Internal = 13,
        Unavailable = 14,
        DataLoss = 15,
        Unauthenticated = 16,
    }

    /// <summary>A call that failed. "No route" is not one: it is a response's Outcome.</summary>
    public sealed class OverlandException : Exception
    {
        public OverlandException(StatusCode code, string message, Exception cause = null) : base(message, cause)
        {
            Code = code;
        }

        public OverlandException(Error error) : this((StatusCode)error.Code, error.Message) {}

        public StatusCode Code { get; }

        /// <summary>Whether it was the last line of a stream that had begun.</summary>
        internal bool EndedStream { get; set; }
    }
}
