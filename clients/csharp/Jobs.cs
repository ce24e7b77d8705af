using System;
using System.Collections.Generic;
using System.Linq;

namespace Overland
{
    /// <summary>What one of the user's calls sends, and sends again after a failure.</summary>
    abstract class Job<TReply>
    {
        /// <summary>How many answers the user has had.</summary>
        public virtual int Answered => 0;

        /// <summary>Starts an attempt, and gives its request as JSON.</summary>
        public abstract string Begin();

        public abstract void Accept(TReply reply);

        /// <summary>Throws if an attempt that seemed to succeed has left something undone.</summary>
        public void Finish()
        {
            if (!IsWhole)
            {
                throw new OverlandException(StatusCode.Unavailable, "the answer broke off");
            }
        }

        public virtual bool MayRepeatAfter(OverlandException fault) => fault.Code == StatusCode.Unavailable
                                                                       || fault.Code == StatusCode.ResourceExhausted
                                                                       || fault.Code == StatusCode.Cancelled;

        protected abstract bool IsWhole { get; }
    }

    /// <summary>Gathers the replies. Another attempt starts afresh.</summary>
    sealed class WholeJob<TReply> : Job<TReply>
    {
        readonly string json;
        readonly Func<List<TReply>, bool> isWhole;
        readonly Action<TReply> watch;

        public WholeJob(object request, Func<List<TReply>, bool> isWhole, Action<TReply> watch = null)
        {
            json = Json.Write(request);
            this.isWhole = isWhole;
            this.watch = watch;
        }

        public List<TReply> Replies { get; } = new List<TReply>();

        protected override bool IsWhole => Replies.Count > 0 && isWhole(Replies);

        public override string Begin()
        {
            Replies.Clear();
            return json;
        }

        public override void Accept(TReply reply)
        {
            watch?.Invoke(reply);
            Replies.Add(reply);
        }
    }

    /// <summary>Many items, each answered once. Another attempt carries only those still unanswered.</summary>
    sealed class BatchJob<TReply> : Job<TReply>
    {
        readonly int count;
        readonly Func<List<int>, object> requestFor;
        readonly Func<TReply, int> indexOf;
        readonly Action<TReply, int> deliver;
        readonly SortedSet<int> unanswered;
        List<int> sent;

        /// <param name="requestFor">The request that holds only these items.</param>
        /// <param name="deliver">Takes a reply, and its item's index among all the items.</param>
        public BatchJob(int count, Func<List<int>, object> requestFor, Func<TReply, int> indexOf,
                        Action<TReply, int> deliver)
        {
            this.count = count;
            this.requestFor = requestFor;
            this.indexOf = indexOf;
            this.deliver = deliver;
            unanswered = new SortedSet<int>(Enumerable.Range(0, count));
        }

        public override int Answered => count - unanswered.Count;

        protected override bool IsWhole => unanswered.Count == 0;

        public override string Begin()
        {
            sent = unanswered.ToList();
            return Json.Write(requestFor(sent));
        }

        public override void Accept(TReply reply)
        {
            var index = sent[indexOf(reply)];
            deliver(reply, index);
            unanswered.Remove(index);
        }

        // If only the first item is left, the stream's last error may have been that item's. Sent alone, it shows.
        public override bool MayRepeatAfter(OverlandException fault) => base.MayRepeatAfter(fault) ||
                                                                        (fault.EndedStream &&
                                                                         unanswered.SetEquals(sent.Take(1)));
    }
}
