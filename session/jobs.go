package session

import (
	"cmp"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// endedJobsListed is how many of the jobs that are over a Summary has.
const endedJobsListed = 20

// Job is a command that goes on in the background after its call has returned.
type Job struct {
	ID          string    `json:"id"`
	Description string    `json:"description"`
	Status      JobStatus `json:"status"`

	Call    string    `json:"-"` // the id of the call that launched it, if known
	Started time.Time `json:"-"`
	Ended   time.Time `json:"-"` // zero while it runs, or if its end was never seen
}

// JobStatus is where a job stands.
type JobStatus string

// A job that is gone with no word of its result counts as stopped.
const (
	JobRunning JobStatus = "running"
	JobDone    JobStatus = "done"
	JobFailed  JobStatus = "failed"
	JobStopped JobStatus = "stopped"
)

// jobLog follows jobs by their ids.
type jobLog struct {
	Jobs map[string]job
}

type job struct {
	Description, Call string
	Started, Ended    time.Time
	Seen              time.Time // when it was last known to run
	End               latest[Outcome]
}

func (l *jobLog) apply(e Event) {
	if e.Kind != JobStarted && e.Kind != JobEnded || e.ID == "" {
		return
	}
	j := l.Jobs[e.ID]
	if e.Kind == JobEnded {
		j.End.set(e.At, e.Outcome)
		j.Ended = value.Earlier(j.Ended, e.At)
	} else {
		j.Description, j.Call = max(j.Description, e.Text), max(j.Call, e.Name)
		j.Started, j.Seen = value.Earlier(j.Started, e.At), value.Later(j.Seen, e.At)
	}
	put(&l.Jobs, e.ID, j)
}

func (l *jobLog) summary(life *lifecycle, running *roster) []Job {
	jobs := []Job{}
	for id, j := range l.Jobs {
		// An end with no start belongs to something else, such as a subagent.
		if j.Started.IsZero() {
			continue
		}
		sum := Job{ID: id, Description: j.Description, Status: JobStopped, Call: j.Call, Started: j.Started, Ended: j.Ended}
		switch {
		case j.End.Value == Done:
			sum.Status = JobDone
		case j.End.Value == Failed:
			sum.Status = JobFailed
		case j.End.At.IsZero() && !life.ended() && j.Seen.After(value.Later(life.Started, running.absentAt(id))):
			sum.Status = JobRunning
		}
		jobs = append(jobs, sum)
	}
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.ID, a.ID)) })
	ended := 0
	jobs = slices.DeleteFunc(jobs, func(j Job) bool {
		if j.Status == JobRunning {
			return false
		}
		ended++
		return ended > endedJobsListed
	})
	slices.Reverse(jobs)
	return jobs
}
